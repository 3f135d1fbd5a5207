//! A row in plain words, so that a person knows it without opening the file.

use crate::formats::{GameRow, MemberRow};
use crate::handicap::{Komi, Stones};
use crate::ledger::Context;
use crate::model::MemberId;
use crate::names;
use crate::text::term;
use crate::text::{Language, excerpt, label, text};

/// `1月10日 山田さんが佐藤さんに勝ち、三子`. `members` are its players, where those are known.
pub fn game(context: &Context, row: &GameRow, members: [Option<MemberId>; 2]) -> String {
    let (club, language) = (&context.club, context.language());
    let names = [0, 1].map(|seat| {
        let typed = &row.players[seat].name;
        let member =
            members[seat].and_then(|id| club.get(id)).map(|entry| &entry.member).or_else(|| club.with_number(typed));
        let name = member.map_or_else(|| excerpt(typed), |member| club.member(club.current(member.id)).name.clone());
        let polite = if names::ends_with_honorific(&name) { name.clone() } else { format!("{name}さん") };
        match (row.colors_known, seat) {
            (false, _) => text!("{name}", "{polite}").say(language),
            (true, 0) => text!("{name} (Black)", "{polite}（黒）").say(language),
            (true, _) => text!("{name} (White)", "{polite}（白）").say(language),
        }
    });
    let result = match (row.result.winner(), &row.rare().winner_name) {
        (Some(Some(seat)), _) => {
            let (winner, loser) = (&names[usize::from(seat)], &names[usize::from(1 - seat)]);
            let (manner, in_words) = (row.result.manner(language), row.result.in_words(language));
            text!("{winner} beat {loser}{manner}", "{winner}が{loser}に{in_words}").say(language)
        }
        (_, winner) => {
            let result = winner
                .as_ref()
                .map_or_else(|| row.result.in_words(language), |name| row.result.won_by(&excerpt(name), language));
            let [one, other] = &names;
            text!("{one} and {other}: {result}", "{one}と{other}、{result}").say(language)
        }
    };
    let day = match (&row.rare().written_date, row.when) {
        (Some(written), _) => text!("{written}: ", "{written} ").say(language),
        (None, Some(when)) => club
            .calendar
            .beginning(when)
            .day
            .strftime(text!("%-d %b %Y: ", "%Y年%-m月%-d日 ").get(language))
            .to_string(),
        (None, None) => String::new(),
    };
    let parts = [day + &result].into_iter().chain(terms(row, language));
    parts.collect::<Vec<_>>().join(label::COMMA.get(language))
}

fn terms(row: &GameRow, language: Language) -> impl Iterator<Item = String> {
    let stones = row
        .stones
        .filter(|stones| (2..100).contains(stones))
        .map(|stones| Stones::new(stones.unsigned_abs()).in_words().say(language));
    let komi = row.komi.filter(|&komi| komi != Komi::ZERO).map(|komi| {
        let (points, in_japanese) = (komi.abs(), komi.in_japanese());
        let (giver, kind) = if komi > Komi::ZERO { ("Black", "黒コミ") } else { ("White", "白から逆コミ") };
        text!("{giver} gives {points}", "{kind}{in_japanese}").say(language)
    });
    let name = row.even.map(|even| if even { term::EVEN_GAME } else { term::SEN }.say(language));
    let board = row.board.filter(|&size| size != 19).map(|size| text!("{size}x{size}", "{size}路盤").say(language));
    let friendly = (!row.rated).then(|| text!("a friendly game", "親善対局").say(language));
    [stones.or(name), komi, board, friendly].into_iter().flatten()
}

/// `山田 太郎さん（やまだ たろう）、171点、3級、会員番号 12`.
pub fn member(context: &Context, row: &MemberRow) -> String {
    let (language, name) = (context.language(), excerpt(&row.name));
    let reading =
        row.reading.as_deref().map(excerpt).map(|reading| text!(" ({reading})", "（{reading}）").say(language));
    let parts = [
        Some(text!("{name}", "{name}さん").say(language) + &reading.unwrap_or_default()),
        row.points.map(|points| text!("{points} points", "{points}点").say(language)),
        row.rank.map(|rank| rank.label(language)),
        row.number
            .as_deref()
            .map(excerpt)
            .map(|number| text!("card number {number}", "会員番号 {number}").say(language)),
        Some(excerpt(&row.groups.join(text!(", ", "・").get(language)))).filter(|groups| !groups.is_empty()),
        row.year.wins.map(|wins| text!("{wins} won", "{wins}勝").say(language)),
        row.year.losses.map(|losses| text!("{losses} lost", "{losses}敗").say(language)),
        row.year.opening_points.map(|points| text!("{points} at the start", "期首 {points}点").say(language)),
        row.year.dues.map(|dues| match dues.amount {
            Some(amount) => text!("dues {amount}", "会費 {amount}円").say(language),
            None => text!("dues paid", "会費済み").say(language),
        }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(label::COMMA.get(language))
}
