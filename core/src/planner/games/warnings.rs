//! What a person should know of the rows that go in.

use crate::handicap::Board;
use crate::points::handicaps::Handicaps;
use crate::report::REPEATED_ROW;
use std::collections::HashMap;
use std::collections::HashSet;

use super::Matched;
use super::row::{Decision, Row};
use crate::handicap::Komi;
use crate::planner::Person;
use crate::report::Notice;
use crate::text::text;

/// The points drift away from the stored ones further down a file, so only its first games are weighed.
const GAMES_WEIGHED: usize = 200;
const LINES_LISTED: usize = 10;

/// Some clubs count as positive the komi that White gives. The club's own table shows which way a file is written.
pub(super) fn of_komi_sign(Matched { rows, directory, setting, file, .. }: &Matched) -> Option<Notice> {
    let handicaps = Some(Handicaps::own(&setting.rules)).filter(|own| file.has_bare_komi && !own.uses_ranks())?;
    let points = |person: Person| person.id().map_or(directory.get(person).opening_points, |id| setting.points[&id]);
    let added = rows.iter().filter(|row| row.decision == Decision::Add);
    let games = added
        .filter_map(|row| Some((row.read.stones, row.read.komi.filter(|&komi| komi != Komi::ZERO)?, row.players?)));
    let (mut as_written, mut other_way) = (0, 0);
    for (stones, komi, [one, other]) in games.take(GAMES_WEIGHED) {
        let due =
            handicaps.cycle(points(one).abs_diff(points(other)).try_into().unwrap_or(u32::MAX), Board::Nineteen)[0];
        let has_its_stones = stones.is_none_or(|stones| due.stones.count().max(1) == stones.unsigned_abs().max(1));
        let fits = |komi: Komi| {
            let is_near = due.komi != Komi::ZERO && komi.halves().abs_diff(due.komi.halves()) <= 4;
            has_its_stones && is_near && (komi > Komi::ZERO) == (due.komi > Komi::ZERO)
        };
        as_written += usize::from(fits(komi));
        other_way += usize::from(fits(-komi));
    }
    let message = text!(
        "The komi would fit the club's table better with the other sign. If this file counts what White gives as positive, say so (komi_sign).",
        "コミの正負を逆に読むと、クラブの手合割によく合います。白が出すコミを正の数で書いたファイルであれば、「プラスのコミを出す側」（komi_sign）を白にしてください。"
    );
    (other_way >= 2 && other_way > 2 * as_written).then(|| Notice::new("komi_sign", message))
}

/// A pair may well play twice in a day, but a row may also have been pasted twice. Each is mentioned with its game.
pub(super) fn of_repeated_rows(rows: &mut [Row]) -> Option<Notice> {
    let repeated: HashSet<i64> =
        rows.iter().filter(|row| row.identity.turn > 0).map(|row| row.identity.row_hash).collect();
    let (mut first_lines, mut lines) = (HashMap::new(), Vec::new());
    for row in
        rows.iter_mut().filter(|row| repeated.contains(&row.identity.row_hash) && row.read.players[0].entry.is_none())
    {
        let (place, is_added) = (row.read.place.clone(), row.decision == Decision::Add);
        let before = first_lines.insert((row.identity.content_hash, row.identity.key_hash, row.read.round), place.line);
        let Some(before) = before.filter(|_| is_added) else { continue };
        lines.push(place.file.map_or_else(|| place.line.to_string(), |sheet| format!("{sheet} {}", place.line)));
        let message = text!(
            "The row is the same as line {before}, and counts as a second game.",
            "{before}行目とまったく同じ内容ですが、2局目として数えます。"
        );
        row.read.warn(REPEATED_ROW, message);
    }
    let count = Some(lines.len()).filter(|&count| count > 0)?;
    let lines = lines[..count.min(LINES_LISTED)].join(", ") + if count > LINES_LISTED { ", …" } else { "" };
    let message = text!(
        "{count} row(s) repeat an earlier row exactly, and count as games of their own: line {lines}.",
        "前の行とまったく同じ行が{count}行あり、それぞれ別の対局として数えます（{lines}行目）。"
    );
    Some(Notice::new(REPEATED_ROW, message))
}
