//! Why a row does not go in.

use crate::formats::Crossing;
use jiff::civil::Date;

use super::Person;
use crate::model::GameId;
use crate::report::{Hold, Notice, Status};
use crate::text::{Text, text};

/// Each name in it is fit to be shown.
#[derive(Debug, Clone, PartialEq)]
pub enum Reason {
    /// The reader was not sure of something.
    Doubt(Notice),
    NoDate,
    DateAhead(Text),
    BeyondLimit {
        field: &'static str,
        message: Text,
    },
    UnknownName {
        name: String,
        message: Text,
        near: Vec<Person>,
    },
    /// A name that is like no member's, where only members' games are wanted.
    Stranger(String),
    /// With the game that stands all the same, because the desk has changed it.
    Annulled(Option<GameId>),
    SharedName {
        name: String,
        people: Vec<Person>,
    },
    SimilarName {
        name: String,
        other: String,
        people: Vec<Person>,
    },
    /// In another encoding it is the name of these people.
    GarbledName {
        name: String,
        other: String,
        people: Vec<Person>,
    },
    BrokenName(String),
    /// Two rows of one table would be taken for one person.
    TwoOfOneName {
        name: String,
        person: Option<Person>,
    },
    NoPoints(String),
    SamePlayer(String),
    NeitherWon(String),
    /// The winner's name is nobody's, or may be either player's.
    UnknownWinner(String),
    /// With the game that the row was, before it was crossed out.
    CrossedOut(Crossing, Option<GameId>),
    /// This other sheet has the game too.
    OnAnotherSheet(String),
    RepeatedId {
        id: String,
        line: u32,
    },
    SetAside,
    /// The row would change this game, and with it a finished tournament.
    Finished(GameId),
    LikeAnotherGame {
        game: GameId,
        day: Date,
    },
    Changed(GameId),
    LikeARowThatHasGone {
        game: GameId,
        day: Date,
    },
    /// Its game was voided while the row was not in the file.
    IsBack(GameId),
    /// An earlier release saw the row, and made this game of it or none.
    ReadDifferently(Option<GameId>),
    NumberOfAnother {
        name: String,
        holder: String,
        people: Vec<Person>,
    },
    AnotherNumber {
        number: String,
        name: String,
        person: Person,
    },
    SecondRow {
        line: u32,
        name: String,
        person: Person,
    },
    NameTaken {
        name: String,
        people: Vec<Person>,
    },
}

impl Reason {
    pub fn beyond_limit(field: &'static str) -> impl Fn(Text) -> Self {
        move |message| Self::BeyondLimit { field, message }
    }

    pub fn status(&self) -> Status {
        match self {
            Self::SetAside | Self::Stranger(_) | Self::Annulled(_) => Status::Skipped,
            Self::DateAhead(_)
            | Self::BeyondLimit { .. }
            | Self::SamePlayer(_)
            | Self::NeitherWon(_)
            | Self::Finished(_)
            | Self::RepeatedId { .. } => Status::Invalid,
            _ => Status::Held,
        }
    }

    /// Those whom the row may mean.
    pub fn people(&self) -> &[Person] {
        match self {
            Self::UnknownName { near: people, .. }
            | Self::SharedName { people, .. }
            | Self::SimilarName { people, .. }
            | Self::GarbledName { people, .. }
            | Self::NumberOfAnother { people, .. }
            | Self::NameTaken { people, .. } => people,
            Self::AnotherNumber { person, .. } | Self::SecondRow { person, .. } => std::slice::from_ref(person),
            Self::TwoOfOneName { person, .. } => person.as_slice(),
            _ => &[],
        }
    }

    /// The one that the row may be.
    pub fn game(&self) -> Option<GameId> {
        match *self {
            Self::LikeAnotherGame { game, .. } | Self::Changed(game) | Self::LikeARowThatHasGone { game, .. } => {
                Some(game)
            }
            Self::ReadDifferently(game) | Self::CrossedOut(_, game) | Self::Annulled(game) => game,
            Self::Finished(game) => Some(game),
            _ => None,
        }
    }

    pub fn notice(&self) -> Notice {
        match self {
            Self::Doubt(notice) => notice.clone(),
            Self::NoDate => Hold::NoDate.because(text!(
                "The game has no date. Give one, or import with a date for such games (date).",
                "対局日がありません。日付を書くか、「日付がない対局の日付」（date）を指定して取り込んでください。"
            )),
            Self::DateAhead(message) => Notice::new("bad_date", message.clone()),
            Self::BeyondLimit { field, message } => Notice::new("bad_value", message.about(field)),
            Self::UnknownName { name, message, .. } => Hold::MemberNotFound.because(message.clone()).doubting(name),
            Self::Stranger(name) => {
                Notice::new("not_a_member", text!("{name} is no member.", "「{name}」さんは会員ではありません。"))
            }
            Self::Annulled(None) => Notice::new("annulled", text!("The game was annulled.", "無効になった対局です。")),
            Self::Annulled(Some(game)) => Notice::new("annulled", text!(
                "The game was annulled, but game {game} stands, because someone has changed it here.",
                "無効になった対局ですが、対局 {game} はこちらで手を加えてあるため、そのまま残しています。"
            )),
            Self::SharedName { name, .. } => Hold::MemberAmbiguous.because(text!(
                "More than one member may be {name}. Say which.",
                "「{name}」に当てはまる会員が複数います。どの会員かを指定してください。"
            )),
            Self::SimilarName { name, other, .. } => Hold::SimilarName.because(text!(
                "{name} may be {other}, in another order or without accents. Say whether they are the same.",
                "「{name}」は「{other}」さんの表記違いかもしれません。同じ方かどうかを指定してください。"
            )).doubting(name),
            Self::GarbledName { name, other, .. } => Hold::SimilarName.because(text!(
                "{name} may be {other}, read in the wrong encoding. Say whether they are the same.",
                "「{name}」は「{other}」さんの名前が文字化けしたものかもしれません。同じ方かどうかを指定してください。"
            )).doubting(name),
            Self::BrokenName(name) => Hold::BrokenName.because(text!(
                "The name \"{name}\" has broken or missing characters. Check the file's encoding, or say who it is.",
                "氏名「{name}」に文字化けか欠けた文字があります。文字コードを確認するか、どの会員かを指定してください。"
            )),
            Self::TwoOfOneName { name, .. } => Hold::MemberAmbiguous.because(text!(
                "Two players of this table would both be taken for {name}. Say who this one is.",
                "この表には「{name}」さんに当たる方が2人います。この対局がどの方かを指定してください。"
            )),
            Self::NoPoints(name) => Hold::NoPoints.because(text!(
                "{name} would be a new member, but has neither points nor a rank. Give them, or import with points for such members (default_points).",
                "「{name}」さんは新しい会員ですが、持ち点も段級位もありません。どちらかを書くか、「持ち点がない方の点数」（default_points）を指定してください。"
            )).doubting(name),
            Self::SamePlayer(name) => {
                Notice::new("same_member", text!("Both players are {name}.", "対局者が2人とも{name}さんになっています。"))
            }
            Self::NeitherWon(name) => Notice::new("bad_winner", text!(
                "The winner, {name}, is neither player, or not the one that the result gives.",
                "勝者「{name}」がどちらの対局者でもないか、結果と食い違っています。"
            )),
            Self::UnknownWinner(name) => Hold::UnknownWinner.because(text!(
                "The winner, {name}, is not plainly either player. Say who won.",
                "勝者「{name}」が、どちらの対局者のことか分かりません。勝った方を指定してください。"
            )),
            Self::CrossedOut(crossing, None) => Hold::CrossedOut.because(crossing.in_words().then(&text!(
                "Say whether it is to go in.",
                "取り込むかどうかを指定してください。"
            ))),
            Self::CrossedOut(crossing, Some(game)) => Hold::CrossedOut
                .because(crossing.in_words().then(&text!(
                    "It went in earlier as game {game}. Say whether that game stands.",
                    "以前に対局 {game} として取り込んでいます。その対局を残すかどうかを指定してください。"
                )))
                .doubting("game"),
            Self::OnAnotherSheet(sheet) => Hold::PossibleDuplicate
                .because(text!(
                    "The sheet \"{sheet}\" has this game too. Say whether this row is another game.",
                    "同じ対局がシート「{sheet}」にもあります。この行が別の対局かどうかを指定してください。"
                ))
                .doubting("sheet"),
            Self::RepeatedId { id, line } => Notice::new("duplicate_id", text!(
                "Line {line} has the id {id} too. If that column does not tell games apart, say that it is not to be read.",
                "ID {id} が{line}行目と重複しています。対局を区別する列でなければ、読み込まない列に指定してください。"
            )),
            Self::SetAside => Notice::new("ignored", text!("This row was set aside earlier.", "以前に「取り込まない」と決めた行です。")),
            Self::Finished(game) => Notice::new("tournament_finished", text!(
                "Game {game} stays as it is, because changing it would change a finished tournament. Reopen that, and import again.",
                "終了した大会の結果が変わるため、対局 {game} はそのままにしました。直すには、大会を再開してから、もう一度取り込んでください。"
            )),
            Self::LikeAnotherGame { game, day } => Hold::PossibleDuplicate.because(text!(
                "This pair already has game {game} on {day}. Say whether this row is the same game.",
                "同じ2人の {day} の対局 {game} がすでに登録されています。同じ対局かどうかを指定してください。"
            )),
            Self::Changed(game) => correction(&text!(
                "This row has changed since it went in as game {game}.",
                "この行は、対局 {game} として取り込んだ後に変更されています。"
            )),
            Self::LikeARowThatHasGone { game, day } => correction(&text!(
                "This row is like that of game {game} on {day}, which is no longer in the file as it was.",
                "この行とよく似た {day} の対局 {game} の行が、ファイルからなくなっています。"
            )),
            Self::IsBack(game) => Hold::PossibleCorrection.because(text!(
                "This row had gone from the file, and its game {game} was voided. Add it if the game counts after all.",
                "この行は一度ファイルからなくなり、その対局 {game} は取り消されています。有効な対局であれば、取り込んでください。"
            )),
            Self::ReadDifferently(Some(game)) => correction(&text!(
                "An earlier release of teai may have read this row differently, as game {game}.",
                "この行は、以前の版の teai が別の内容で対局 {game} として取り込んだものかもしれません。"
            )),
            Self::ReadDifferently(None) => Hold::PossibleCorrection.because(text!(
                "An earlier release of teai did not take this row from the file. Add it, unless it was entered some other way.",
                "以前の版の teai は、この行をファイルから取り込みませんでした。別の方法で入力していなければ、追加してください。"
            )).doubting("not taken"),
            Self::NumberOfAnother { name, holder, .. } => Hold::NumberConflict.because(text!(
                "This row's card number belongs to {holder}, not to {name}.",
                "この行の会員番号は、{name}さんではなく、{holder}さんのものです。"
            )),
            Self::AnotherNumber { number, name, .. } => Hold::NumberConflict.because(text!(
                "{name} has another card number than {number}. Say whether this row is the same member.",
                "{name}さんの会員番号は、この行の {number} と違います。同じ会員かどうかを指定してください。"
            )),
            Self::SecondRow { line, name, .. } => Hold::DuplicateRow.because(text!(
                "Line {line} is {name} too. Say whether this row is someone else.",
                "{line}行目も{name}さんです。この行が別の方かどうかを指定してください。"
            )),
            Self::NameTaken { name, .. } => Hold::NameTaken.because(text!(
                "There is now a member called {name}. Say whether this row is the same member.",
                "{name}さんはすでに登録されています。同じ会員かどうかを指定してください。"
            )),
        }
    }
}

fn correction(cause: &Text) -> Notice {
    Hold::PossibleCorrection.because(cause.then(&text!(
        "If this row corrects it, replace the game. If it is another game, add it.",
        "同じ対局の訂正か、別の対局かを指定してください。"
    )))
}
