//! The rules to the boxes of their form, and back. The boxes have the API's names, so a fault points at its box.

use serde::{Deserialize, Serialize};
use serde_json::json;
use strum::Display;

use super::ranks_form;
use crate::club::rules::RulesDraft;
use crate::error::{Error, Result};
use crate::handicap::{Board, System, Table, TableRow};
use crate::http::web::posted::required;
use crate::input::{Fields, SignedKomi, TypedStones, Wholes, field, field_names};
use crate::limits;
use crate::points::handicaps::Handicaps;
use crate::points::rules::{GapIn, OWN_TABLE, RowDraft, Rules};
use crate::text::Language;

/// These follow the system. They show as blank while they are its own, so that choosing another system changes them.
const OF_THE_SYSTEM: [&str; 5] = [
    field!(RulesDraft.points_per_stone),
    field!(RulesDraft.komi_at_zero),
    field!(RulesDraft.first_stone_at),
    field!(RulesDraft.points_per_rank),
    field!(RulesDraft.order),
];

const OF_A_FORMULA: [&str; 3] =
    [field!(RulesDraft.points_per_stone), field!(RulesDraft.komi_at_zero), field!(RulesDraft.first_stone_at)];

const BOARDS: &str = field!(RulesDraft.rated_boards);
const ROWS: &str = field!(RulesDraft.rows);
const RANKS: &str = field!(RulesDraft.rank_table);
/// How far a system is written out in rows.
const RANKS_IN_ROWS: u32 = 12;
const POINTS_IN_ROWS: u32 = 100;

/// Which boxes a system has. The page hides the others.
#[derive(Clone, Copy, PartialEq, Display)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Formula,
    Cycles,
    Ranks,
    Table,
}

impl Kind {
    pub fn of(system: &str) -> Self {
        match System::preset(system) {
            Some(System::Formula(_)) => Self::Formula,
            Some(system) if Rules::for_system("", &system).order.is_some() => Self::Cycles,
            Some(_) => Self::Ranks,
            None => Self::Table,
        }
    }
}

/// Those that are read before, or otherwise than, the fields of a [`RulesDraft`].
#[derive(Serialize, Deserialize)]
struct OwnBoxes {
    system: String,
    rated_boards: Wholes,
}

#[derive(Deserialize)]
struct OwnTable {
    rows: Vec<TypedRow>,
}

#[derive(Deserialize)]
struct TypedRow {
    from: Option<i64>,
    stones: Option<TypedStones>,
    komi: Option<SignedKomi>,
    nigiri: bool,
}

/// What the boxes of [`OF_THE_SYSTEM`] mean while they are blank.
pub fn defaults(rules: &Rules) -> Fields {
    let preset = Rules::for_system(&rules.system, &System::preset(&rules.system).unwrap_or_else(|| rules.own_system()));
    // The width of a rank follows the club's own points to a stone.
    let points_per_rank = rules.points_per_stone.unwrap_or(preset.points_per_rank);
    let mut defaults = Fields::showing(&Rules { points_per_rank, ..preset });
    defaults.pairs.retain(|(name, _)| OF_THE_SYSTEM.contains(&name.as_str()));
    defaults
}

/// The same terms as a club's own table, whose rows can be changed one by one.
pub fn as_rows(rules: &Rules) -> Rules {
    let handicaps = Handicaps::own(rules);
    let row = |gap: u32| {
        let terms = handicaps.cycle(gap, Board::Nineteen)[0];
        let mut row = TableRow::new(gap, terms.stones, terms.komi);
        row.nigiri = terms.nigiri;
        row
    };
    let mut rows: Vec<TableRow> =
        (0..=if handicaps.uses_ranks() { RANKS_IN_ROWS } else { POINTS_IN_ROWS }).map(row).collect();
    rows.dedup_by_key(|row| (row.stones, row.komi, row.nigiri));
    Rules {
        system: OWN_TABLE.to_owned(),
        rows: Table::try_from(rows).ok(),
        gap_in: if handicaps.uses_ranks() { GapIn::Ranks } else { GapIn::Points },
        points_per_stone: None,
        komi_at_zero: None,
        first_stone_at: None,
        max_stones: None,
        no_komi_from_stones: None,
        order: None,
        ..rules.clone()
    }
}

pub fn form_of(rules: &Rules, language: Language) -> Fields {
    let mut form = Fields::showing(rules).without(field_names::<OwnBoxes>()).without(&[RANKS]);
    let defaults = defaults(rules);
    form.pairs.retain(|(name, value)| !defaults.is(name, value));
    if rules.rows.is_none() {
        form = form.and(Fields::showing(&json!({ROWS: [RowDraft { from: 0, stones: 0, komi: 6.5, nigiri: false }]})));
    }
    form.and(ranks_form::form_of(rules.rank_table.as_ref(), language)).and(Fields::showing(&OwnBoxes {
        system: rules.system.clone(),
        rated_boards: Wholes(rules.rated_boards.clone()),
    }))
}

/// Hidden boxes are passed over. The thresholds of promotion have a form of their own, and stay as they are.
pub fn draft(fields: &Fields, current: &Rules, language: Language) -> Result<RulesDraft> {
    let OwnBoxes { system, rated_boards: Wholes(boards) } = fields.read()?;
    let (kind, mut passed_over) = (Kind::of(&system), vec![BOARDS, ROWS, RANKS]);
    if kind != Kind::Table {
        passed_over.push(field!(RulesDraft.gap_in));
    }
    if kind != Kind::Formula {
        passed_over.extend(OF_A_FORMULA);
    }
    if kind != Kind::Cycles {
        passed_over.push(field!(RulesDraft.order));
    }
    let draft = fields.clone().without(&passed_over).read()?;
    Ok(RulesDraft {
        rows: (kind == Kind::Table).then(|| rows(fields.read()?)).transpose()?,
        rated_boards: Some(boards),
        rank_table: ranks_form::rows(fields, language)?,
        promotion_period: current.promotion_period,
        promotion_window: Some(current.promotion_window.clone()),
        ..draft
    })
}

fn rows(table: OwnTable) -> Result<Vec<RowDraft>> {
    let mut rows = Vec::new();
    for (index, TypedRow { from, stones, komi, nigiri }) in table.rows.into_iter().enumerate() {
        if from.is_none() && stones.is_none() && komi.is_none() {
            continue;
        }
        let in_this_row = |field| format!("{ROWS}[{index}].{field}");
        let row = RowDraft {
            from: required(&in_this_row(field!(TypedRow.from)), from)?,
            stones: stones.map_or(0, |stones| stones.count),
            komi: komi.map_or(0.0, |komi| komi.0),
            nigiri: nigiri || stones.is_some_and(|stones| stones.is_even),
        };
        // Checked here too, since blank rows are left out and the rules would then name another box.
        limits::stones(row.stones).map_err(|message| Error::invalid(&in_this_row(field!(TypedRow.stones)), message))?;
        rows.push(row);
    }
    Ok(rows)
}
