//! A row in plain words, so that a person knows it without opening the file.

use crate::formats::{GameRow, MemberRow};
use crate::handicap::{Komi, Name, Stones};
use crate::ledger::Context;
use crate::model::MemberId;
use crate::names;
use crate::text::{Language, excerpt};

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
            (false, _) => language.pick(name, polite),
            (true, 0) => language.pick(format!("{name} (Black)"), format!("{polite}（黒）")),
            (true, _) => language.pick(format!("{name} (White)"), format!("{polite}（白）")),
        }
    });
    let result = match (row.result.winner(), &row.rare().winner_name) {
        (Some(Some(seat)), _) => {
            let (winner, loser) = (&names[usize::from(seat)], &names[usize::from(1 - seat)]);
            let (english, japanese) = (row.result.manner(Language::English), row.result.in_words(Language::Japanese));
            language.pick(format!("{winner} beat {loser}{english}"), format!("{winner}が{loser}に{japanese}"))
        }
        (_, winner) => {
            let result = winner
                .as_ref()
                .map_or_else(|| row.result.in_words(language), |name| row.result.won_by(&excerpt(name), language));
            let [one, other] = &names;
            language.pick(format!("{one} and {other}: {result}"), format!("{one}と{other}、{result}"))
        }
    };
    let day = row.when.map(|when| {
        club.calendar.beginning(when).day.strftime(language.pick("%-d %b %Y: ", "%Y年%-m月%-d日 ")).to_string()
    });
    let parts = [day.unwrap_or_default() + &result].into_iter().chain(terms(row, language));
    parts.collect::<Vec<_>>().join(language.pick(", ", "、"))
}

fn terms(row: &GameRow, language: Language) -> impl Iterator<Item = String> {
    let stones = row.stones.filter(|stones| (2..100).contains(stones)).map(|stones| {
        language.pick(format!("{stones} stones"), Name::of(Stones::new(stones.unsigned_abs())).to_string())
    });
    let komi = row.komi.filter(|&komi| komi != Komi::ZERO).map(|komi| {
        let (points, in_japanese) = (komi.abs(), komi.in_japanese());
        let (giver, kind) = if komi > Komi::ZERO { ("Black", "黒コミ") } else { ("White", "白から逆コミ") };
        language.pick(format!("{giver} gives {points}"), format!("{kind}{in_japanese}"))
    });
    let board =
        row.board.filter(|&size| size != 19).map(|size| language.pick(format!("{size}x{size}"), format!("{size}路盤")));
    let friendly = (!row.rated).then(|| language.pick("a friendly game", "親善対局").to_owned());
    [stones, komi, board, friendly].into_iter().flatten()
}

/// `山田 太郎さん（やまだ たろう）、171点、3級、会員番号 12`.
pub fn member(context: &Context, row: &MemberRow) -> String {
    let (language, name) = (context.language(), excerpt(&row.name));
    let reading = row
        .reading
        .as_deref()
        .map(excerpt)
        .map(|reading| language.pick(format!(" ({reading})"), format!("（{reading}）")));
    let parts = [
        Some(language.pick(name.clone(), format!("{name}さん")) + &reading.unwrap_or_default()),
        row.points.map(|points| language.pick(format!("{points} points"), format!("{points}点"))),
        row.rank.map(|rank| rank.label(language)),
        row.number
            .as_deref()
            .map(excerpt)
            .map(|number| language.pick(format!("card number {number}"), format!("会員番号 {number}"))),
        Some(excerpt(&row.groups.join(language.pick(", ", "・")))).filter(|groups| !groups.is_empty()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(language.pick(", ", "、"))
}
