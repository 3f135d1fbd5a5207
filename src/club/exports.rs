//! The roster and the games as sheets. Imported in that order, the two give a new club the same points and games.

use crate::handicap::{Name, Stones, Terms};
use crate::model::Federation;
use jiff::Timestamp;
use std::collections::{BTreeSet, HashMap};

use strum::{Display, EnumString};

use super::period::PeriodQuery;
use super::{games, teaching};
use crate::access::Permission;
use crate::error::{Code, Error, Result};
use crate::formats::cells::person::reads_as_name;
use crate::formats::export::{self, Cell};
use crate::formats::{cells, heading_of_a_detail};
use crate::ledger::{Context, Snapshot, Tx};
use crate::model::PRESENT;
use crate::model::{Game, Member, MemberId, MemberWithCard};
use crate::planner::{Directory, Person};
use crate::points::calendar::{Calendar, Moment};
use crate::points::card::Opening;
use crate::points::result::GameResult;
use crate::store::games::GameFilter;
use crate::store::period::Period;
use crate::text::{Language, Text, text};

/// With spaces between.
fn member_headings() -> Text {
    text!(
        "number name reading aliases rank points points_as_of wins losses jigo guest active note pending newcomer rated_games",
        "会員番号 氏名 ふりがな 別名 段級位 持ち点 基準日 勝数 負数 持碁数 ゲスト 在籍 備考 未精算 新人 点数対象局数",
    )
}

/// With spaces between.
fn game_headings() -> Text {
    text!(
        "game_id date played_at black white player1 player2 result stones komi board rated event note",
        "対局ID 対局日 対局日時 黒番 白番 対局者1 対局者2 結果 置石 コミ 路盤 点数対象 大会 備考",
    )
}

#[derive(Debug, Clone, Copy, PartialEq, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Sheet {
    Members,
    Games,
}

#[derive(Debug, Clone, Copy, PartialEq, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum SheetFormat {
    Csv,
    Xlsx,
}

type Rows = Box<dyn Iterator<Item = Vec<Cell>> + Send>;

/// The period is that of the games. The roster is always today's.
pub async fn export(mut tx: Tx, sheet: Sheet, format: SheetFormat, query: PeriodQuery) -> Result<Vec<u8>> {
    tx.require(Permission::ReadPrivate)?;
    let period = query.read(&tx.club.calendar)?;
    if matches!(sheet, Sheet::Members) && period != Period::default() {
        let message = text!(
            "The roster is today's, and takes no period.",
            "会員名簿は現在のものだけです。期間は指定できません。"
        );
        return Err(Error::invalid(if period.from.is_some() { "from" } else { "to" }, message));
    }
    let (language, labels) = (tx.language(), labels(&tx.club));
    let headings = |words: Text| words.get(language).split(' ').map(Cell::from).collect();
    let (headings, title, rows): (Vec<Cell>, _, Rows) = match sheet {
        Sheet::Members => {
            let extras = Extras::of(&tx);
            let rows = member_rows(&mut tx, &labels, &extras).await?;
            (
                [headings(member_headings()), extras.headings(language)].concat(),
                text!("Members", "会員名簿").say(language),
                Box::new(rows.into_iter()),
            )
        }
        Sheet::Games => {
            let calendar = tx.club.calendar.clone();
            let games = tx.db.games(&GameFilter { period, ..GameFilter::default() }).await?;
            // Without this column, a new club would go by who its roster says is a teacher.
            let tells_teaching =
                games.iter().any(|game| game.teaching || teaching::has_a_teacher(&tx, game.players(), PRESENT));
            // The stones and the komi do not always show which games were even.
            let tells_even = games.iter().any(|game| name_of_the_terms(game).is_some());
            let last_headings =
                [tells_teaching.then(|| text!("teaching", "指導碁")), tells_even.then(|| text!("handicap", "手合"))];
            let last_headings =
                last_headings.into_iter().flatten().map(|heading| heading.say(language).into()).collect();
            let rows = games.into_iter().map(move |game| {
                let last_cells = [
                    tells_teaching.then(|| yes_or_no(game.teaching, language)),
                    tells_even.then(|| name_of_the_terms(&game).map(|name| name.say(language)).into()),
                ];
                game_row(game, &labels, &calendar, language)
                    .into_iter()
                    .chain(last_cells.into_iter().flatten())
                    .collect()
            });
            (
                [headings(game_headings()), last_headings].concat(),
                text!("Games", "対局記録").say(language),
                Box::new(rows),
            )
        }
    };
    // Writing a large workbook takes a while, and needs no connection.
    drop(tx);

    let rows = [headings].into_iter().chain(rows);
    let written = tokio::task::spawn_blocking(move || match format {
        SheetFormat::Csv => Ok(Some(export::csv(rows))),
        SheetFormat::Xlsx => export::xlsx(&title, rows),
    });
    let written = written.await.expect("writing a sheet does not panic");
    let no_room = |cause| {
        let detail = text!(
            "The workbook could not be written in the computer's folder for temporary files ({cause}). Export CSV instead.",
            "パソコンの一時フォルダーに Excel のファイルを作れませんでした（{cause}）。CSV で書き出してください。"
        );
        Error::new(Code::ExportFailed, detail)
    };
    written.map_err(no_room)?.ok_or_else(|| {
        let detail = text!(
            "There are more rows than a worksheet holds. Export CSV instead.",
            "行数が多すぎて1枚のシートに収まりません。CSV で書き出してください。"
        );
        Error::new(Code::TooManyRows, detail)
    })
}

/// What the games call each member: the name, with the id where the name alone would find someone else too.
fn labels(club: &Snapshot) -> HashMap<MemberId, String> {
    let members = || club.listed_members();
    let directory = Directory::new(members());
    let label = |member: &Member| match directory.find(&member.name, None) {
        Ok(Some(Person::Member(id))) if id == member.id && reads_as_name(&member.name) => (id, member.name.clone()),
        _ => (member.id, format!("#{} {}", member.id, member.name.chars().take(80).collect::<String>())),
    };
    members().map(label).collect()
}

/// The roster's last columns, each of which it has only if someone has something in it.
struct Extras {
    has_groups: bool,
    has_teachers: bool,
    has_runs: bool,
    has_guesses: bool,
    has_any_off_the_site: bool,
    has_days: bool,
    has_federations: bool,
    /// Empty for a caller who may not read details.
    detail_labels: BTreeSet<String>,
}

impl Extras {
    fn of(context: &Context) -> Self {
        let members = || context.club.listed_members();
        let labels = members().flat_map(|member| member.details.keys());
        Self {
            has_groups: members().any(|member| !member.statuses.groups().is_empty()),
            has_teachers: members().any(Member::is_a_teacher),
            has_runs: context.rules().run.is_some(),
            has_guesses: context.club.listed().any(|entry| entry.is_finding_their_level()),
            has_any_off_the_site: members().any(|member| member.not_on_site),
            has_days: members().any(|member| member.joined_on.or(member.statuses.left_on()).is_some()),
            has_federations: members().any(|member| member.federation != Federation::default()),
            detail_labels: if context.may(Permission::ReadDetails) {
                labels.cloned().collect()
            } else {
                BTreeSet::new()
            },
        }
    }

    fn headings(&self, language: Language) -> Vec<Cell> {
        let mut headings = Vec::new();
        if self.has_groups {
            headings.push(text!("groups", "所属グループ").say(language).into());
        }
        if self.has_teachers {
            headings.push(text!("teacher", "指導者").say(language).into());
        }
        if self.has_runs {
            headings.push(text!("run_so_far", "進行中の連勝連敗").say(language).into());
        }
        if self.has_guesses {
            headings.push(text!("guessed", "持ち点は仮").say(language).into());
        }
        if self.has_any_off_the_site {
            headings.push(text!("not_on_site", "ホームページ非掲載").say(language).into());
        }
        if self.has_days {
            let days = [text!("joined_on", "入会日"), text!("left_on", "退会日")];
            headings.extend(days.map(|heading| Cell::from(heading.say(language))));
        }
        if self.has_federations {
            let words = text!("latin_name country egd_pin aga_id", "ローマ字氏名 国コード egd_pin aga_id");
            headings.extend(words.get(language).split(' ').map(Cell::from));
        }
        headings.extend(self.detail_labels.iter().map(|label| Cell::from(heading_of_a_detail(label, language))));
        headings
    }

    fn cells(&self, MemberWithCard { member, card }: &MemberWithCard, language: Language) -> Vec<Cell> {
        // Every field is named, so that a new one is not forgotten.
        let Member {
            guessed,
            not_on_site,
            statuses,
            joined_on,
            federation: Federation { latin_name, country, egd_pin, aga_id },
            details,
            // Every roster has these.
            number: _,
            name: _,
            reading: _,
            aliases: _,
            ranks: _,
            note: _,
            newcomer: _,
            // They are in the points that it has.
            opening_points: _,
            points_as_of: _,
            carried: _,
            undated_points: _,
            // The dues have a page.
            dues_paid: _,
            // They are in the standings and in the year's report.
            carried_years: _,
            // They mean nothing in another club.
            id: _,
            number_key: _,
            created_at: _,
            import_id: _,
            merged_into: _,
            merged_members: _,
            former_names: _,
            removed: _,
            erased: _,
            erased_on: _,
        } = member;
        let groups: Vec<&str> = statuses.groups().iter().map(String::as_str).collect();
        let mut row = Vec::new();
        if self.has_groups {
            row.push(cells::join_list(&groups).into());
        }
        if self.has_teachers {
            row.push(yes_or_no(member.is_a_teacher(), language));
        }
        if self.has_runs {
            row.push(card.run.into());
        }
        if self.has_guesses {
            row.push(yes_or_no(*guessed, language));
        }
        if self.has_any_off_the_site {
            row.push(yes_or_no(*not_on_site, language));
        }
        if self.has_days {
            row.extend([*joined_on, statuses.left_on()].map(|day| Cell::from(day.map(Cell::Date))));
        }
        if self.has_federations {
            row.extend([latin_name, country, egd_pin, aga_id].map(|field| Cell::from(field.clone())));
        }
        row.extend(self.detail_labels.iter().map(|label| Cell::from(details.get(label).cloned())));
        row
    }
}

async fn member_rows(tx: &mut Tx, labels: &HashMap<MemberId, String>, extras: &Extras) -> Result<Vec<Vec<Cell>>> {
    let (club, language) = (tx.club.clone(), tx.language());
    // The next whole second, so that a game of this one is in the points.
    let as_of = club.calendar.moment(Timestamp::from_second(tx.now.as_second() + 1).unwrap_or(tx.now));
    let mut rows = Vec::new();
    for entry in club.listed() {
        let MemberWithCard { member, card } = &**entry;
        let label = Some(&labels[&member.id]).filter(|label| **label != member.name);
        let aliases: Vec<&str> = member.aliases.iter().chain(label).map(String::as_str).collect();
        let total = points_as_of(tx, entry, as_of).await?;
        let pending = if card.balance.unsettled.is_empty() { 0 } else { total - card.balance.points(as_of.day) };
        let rank = if tx.rules().rank_follows_points { Some(tx.strength_of(member.id).rank) } else { member.rank() };
        let mut row = vec![
            member.number.as_deref().into(),
            member.name.as_str().into(),
            member.reading.as_deref().into(),
            Some(cells::join_list(&aliases)).filter(|aliases| !aliases.is_empty()).into(),
            rank.map(|rank| rank.label(language)).into(),
            (total - pending).into(),
            club.calendar.show(as_of.at).to_string().into(),
            card.wins.into(),
            card.losses.into(),
            card.jigo.into(),
            yes_or_no(member.is_a_guest(), language),
            yes_or_no(member.is_active(), language),
            member.note.as_deref().into(),
            pending.into(),
            yes_or_no(member.newcomer, language),
            card.rated_games.into(),
        ];
        row.extend(extras.cells(entry, language));
        rows.push(row);
    }
    Ok(rows)
}

/// A game dated ahead of now will count again in the new club, so it is left out of the points.
async fn points_as_of(tx: &mut Tx, MemberWithCard { member, card }: &MemberWithCard, as_of: Moment) -> Result<i64> {
    let mut points = card.balance.total;
    if card.last_entry_at <= Some(tx.now) {
        return Ok(points);
    }
    let opening = Opening { as_of: Some(as_of), ..member.opening() };
    for line in tx.db.lines_of(member.id, Some((tx.now, i64::MAX)), i64::MAX).await? {
        if let Some(game) = line.game_id
            && !opening.includes(games::stored(tx, game).await?.when())
        {
            points -= line.points_after - line.points_before;
        }
    }
    Ok(points)
}

/// Where the colours are unknown the players stand under other headings, and the result is the first one's.
fn game_row(game: Game, labels: &HashMap<MemberId, String>, calendar: &Calendar, language: Language) -> Vec<Cell> {
    let [first, second] = game.players().map(|id| labels.get(&id).map(String::as_str));
    let by_color = |name: Option<&str>| name.filter(|_| game.colors_known).into();
    let by_seat = |name: Option<&str>| name.filter(|_| !game.colors_known).into();
    vec![
        i64::from(game.id).into(),
        Cell::Date(game.day),
        game.timed.then(|| calendar.show(game.at).to_string()).into(),
        by_color(first),
        by_color(second),
        by_seat(first),
        by_seat(second),
        result_in_words(&game, language).into(),
        game.stones.map(|stones| i64::from(stones.count())).into(),
        game.komi.map_or(Cell::Blank, |komi| Cell::Number(komi.points())),
        game.board.into(),
        yes_or_no(game.rated, language),
        game.event.into(),
        game.note.into(),
    ]
}

/// `None` where the stones and the komi say as much.
fn name_of_the_terms(game: &Game) -> Option<Text> {
    let by_the_numbers = game.komi.map(|komi| Terms::of_a_game(Stones::NONE, komi).name == Name::EVEN);
    let even = game.even.filter(|&even| game.stones == Some(Stones::NONE) && Some(even) != by_the_numbers)?;
    Some(if even { text!("even", "互先") } else { text!("sen", "先") })
}

fn result_in_words(game: &Game, language: Language) -> String {
    let (result, first_won) = (game.contest().result, game.winner_id == Some(game.first_id));
    let manner = result.manner(language);
    let (won, lost) = if matches!(result, GameResult::Forfeit(_)) { ("勝", "敗") } else { ("勝ち", "負け") };
    match (language, result) {
        (Language::English, _) if game.colors_known || game.winner_id.is_none() => game.result_by_color().to_string(),
        (Language::English, _) => format!("{}{manner}", if first_won { "win" } else { "loss" }),
        (_, GameResult::Jigo) => "持碁".to_owned(),
        (_, GameResult::NoResult) => "無勝負".to_owned(),
        _ if game.colors_known => format!("{}{manner}{won}", if first_won { "黒" } else { "白" }),
        _ => format!("{manner}{}", if first_won { won } else { lost }),
    }
}

fn yes_or_no(flag: bool, language: Language) -> Cell {
    if flag { text!("yes", "はい").say(language) } else { text!("no", "いいえ").say(language) }.into()
}
