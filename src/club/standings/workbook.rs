//! Standings as a sheet.

use super::Standing;
use crate::error::Result;
use crate::formats::export::{Cell, xlsx_of_sheets};
use crate::ledger::Context;
use crate::text::{label, text};

/// With its headings. Whoever is shown by rank has no points in it.
fn sheet(context: &Context, standings: &[Standing]) -> Vec<Vec<Cell>> {
    let (language, has_points) = (context.language(), standings.iter().any(|standing| !standing.is_in_a_club_of_ranks));
    let headings = text!(
        "place number name rank games wins losses jigo win_rate points_at_start points change",
        "順位 会員番号 氏名 段級位 対局数 勝数 負数 持碁数 勝率 期首の持ち点 持ち点 増減"
    );
    let mut rows = vec![Vec::from_iter(headings.get(language).split(' ').map(Cell::from))];
    for standing in standings {
        let (record, number) = (standing.record, context.club.member(standing.member.id).number.as_deref());
        let mut row = vec![
            (standing.place as i64).into(),
            number.into(),
            standing.member.name.as_str().into(),
            standing.rank.label(language).into(),
        ];
        row.extend([record.games, record.wins, record.losses, record.jigo].map(Cell::from));
        row.push(standing.win_rate.map(Cell::Rate).into());
        let points = [standing.points_at_start, standing.points, standing.change];
        row.extend(points.map(|points| Cell::from(Some(points).filter(|_| standing.shown_rank.is_none()))));
        rows.push(row);
    }
    for row in rows.iter_mut().filter(|_| !has_points) {
        row.truncate(row.len() - 3);
    }
    rows
}

pub fn workbook(context: &Context, standings: &[Standing]) -> Result<Vec<u8>> {
    let sheets = [(label::STANDINGS.say(context.language()), sheet(context, standings))];
    Ok(xlsx_of_sheets(sheets).map_err(std::io::Error::other)?)
}
