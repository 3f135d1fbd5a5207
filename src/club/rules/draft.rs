//! Rules as a club writes them, and the checks that resolve them.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::club::chart::unknown_system;
use crate::error::{Error, Faults, Result};
use crate::handicap::{System, Table, TableRow};
use crate::limits;
use crate::limits::{MOST_POINTS, MOST_STONES, positive, within};
use crate::points::calendar::When;
use crate::points::promotion::window::WindowBand;
use crate::points::rules::{JigoRule, OWN_TABLE, Provisional, RowDraft, Rules, Settlement, StepBelow};
use crate::text::{Text, text};

const MOST_ROWS: usize = 1000;
const LARGEST_SETTING: u32 = 1000;

/// What is left out, or null, takes the system's default.
#[derive(Debug, Default, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"system": "points-12", "max_stones": 7, "step_below": {"points": 200, "step": 2}}))]
pub struct RulesDraft {
    /// A built-in system, or `table` with `rows`.
    pub system: String,
    /// A date or a time, which may be ahead. By default now, or the beginning while the club has no games.
    pub effective_at: Option<String>,
    pub points_per_stone: Option<i64>,
    pub komi_at_zero: Option<f64>,
    pub first_stone_at: Option<i64>,
    pub max_stones: Option<i64>,
    pub rows: Option<Vec<RowDraft>>,
    /// `BWB` or `BBW`.
    pub order: Option<String>,
    pub even_komi: Option<f64>,
    pub divisor_13x13: Option<i64>,
    pub divisor_9x9: Option<i64>,
    pub shodan_points: Option<i64>,
    pub points_per_rank: Option<i64>,
    pub step: Option<i64>,
    pub step_below: Option<StepBelow>,
    pub provisional: Option<Provisional>,
    pub jigo: Option<JigoRule>,
    pub settlement: Option<Settlement>,
    pub max_games_per_pair_per_day: Option<i64>,
    pub rated_boards: Option<Vec<i64>>,
    /// Bands of ranks, lowest first.
    pub promotion_window: Option<Vec<WindowBand>>,
    /// Ignored, so that rules can be sent back as they were read.
    #[serde(rename = "id")]
    pub _id: Option<i64>,
}

impl RulesDraft {
    pub fn check(mut self) -> Result<(Rules, Option<When>)> {
        let system = match self.system.as_str() {
            OWN_TABLE => System::Table(table(self.rows.take().unwrap_or_default())?),
            name => System::preset(name).ok_or_else(|| Error::invalid("system", unknown_system(name, OWN_TABLE)))?,
        };
        let (mut rules, mut faults) = (Rules::for_system(&self.system, &system), Faults::default());
        self.check_handicaps(&mut rules, &mut faults);
        self.check_movement(&mut rules, &mut faults);
        faults.set("promotion_window", &mut rules.promotion_window, self.promotion_window, window);
        let when = faults.check("effective_at", self.effective_at, |at| at.parse());
        faults.finish().map(|()| (rules, when))
    }

    fn check_handicaps(&self, rules: &mut Rules, faults: &mut Faults) {
        let is_formula = rules.points_per_stone.is_some();
        let fits = [
            ("points_per_stone", self.points_per_stone.is_some(), is_formula),
            ("komi_at_zero", self.komi_at_zero.is_some(), is_formula),
            ("first_stone_at", self.first_stone_at.is_some(), is_formula),
            ("max_stones", self.max_stones.is_some(), is_formula),
            ("rows", self.rows.is_some(), false),
            ("order", self.order.is_some(), rules.order.is_some()),
        ];
        for (field, ..) in fits.into_iter().filter(|&(_, given, fits)| given && !fits) {
            let system = &self.system;
            faults.add(
                field,
                text!("The system {system} has no such setting.", "方式 {system} にはこの設定はありません。"),
            );
        }

        let size = &positive(LARGEST_SETTING);
        let per_stone = faults.check("points_per_stone", self.points_per_stone, size);
        rules.points_per_stone = per_stone.or(rules.points_per_stone);
        rules.komi_at_zero = faults.check("komi_at_zero", self.komi_at_zero, limits::komi).or(rules.komi_at_zero);
        rules.first_stone_at = faults.check("first_stone_at", self.first_stone_at, size).or(rules.first_stone_at);
        rules.max_stones = faults.check("max_stones", self.max_stones, positive(MOST_STONES as u32));
        rules.order = faults.check("order", self.order.as_deref(), str::parse).or(rules.order);
        rules.points_per_rank =
            faults.check("points_per_rank", self.points_per_rank, size).or(per_stone).unwrap_or(rules.points_per_rank);
        faults.set("even_komi", &mut rules.even_komi, self.even_komi, limits::komi);
        faults.set("divisor_13x13", &mut rules.divisor_13x13, self.divisor_13x13, size);
        faults.set("divisor_9x9", &mut rules.divisor_9x9, self.divisor_9x9, size);
        faults.set("shodan_points", &mut rules.shodan_points, self.shodan_points, |points| {
            limits::points(points).map(|points| points as i32)
        });
    }

    fn check_movement(&self, rules: &mut Rules, faults: &mut Faults) {
        let size = &within(1..=LARGEST_SETTING.into());
        faults.set("step", &mut rules.step, self.step, size);
        faults.check("step_below.points", self.step_below, |below| limits::points(below.points));
        faults.check("step_below.step", self.step_below, |below| size(below.step));
        faults.check("provisional.games", self.provisional, |first| size(first.games));
        faults.check("provisional.step", self.provisional, |first| size(first.step));
        rules.step_below = self.step_below;
        rules.provisional = self.provisional;
        rules.jigo = self.jigo.unwrap_or(rules.jigo);
        rules.settlement = self.settlement.unwrap_or(rules.settlement);
        rules.max_games_per_pair_per_day =
            faults.check("max_games_per_pair_per_day", self.max_games_per_pair_per_day, size);
        faults.set("rated_boards", &mut rules.rated_boards, self.rated_boards.clone(), boards);
    }
}

fn table(drafts: Vec<RowDraft>) -> Result<Table> {
    if drafts.len() > MOST_ROWS {
        return Err(Error::invalid(
            "rows",
            text!("A table has at most {MOST_ROWS} rows.", "表は{MOST_ROWS}行までです。"),
        ));
    }
    let mut faults = Faults::default();
    let row = |(index, draft): (usize, RowDraft)| {
        let from = faults.check(&format!("rows[{index}].from"), Some(draft.from), within(0..=2 * MOST_POINTS));
        let stones = faults.check(&format!("rows[{index}].stones"), Some(draft.stones), limits::stones);
        let komi = faults.check(&format!("rows[{index}].komi"), Some(draft.komi), limits::komi);
        let mut row = TableRow::new(from? as u32, stones?, komi?);
        row.nigiri = draft.nigiri;
        Some(row)
    };
    let rows: Vec<TableRow> = drafts.into_iter().enumerate().filter_map(row).collect();
    faults.finish()?;
    Table::try_from(rows).map_err(|invalid| Error::invalid("rows", invalid))
}

fn boards(mut sizes: Vec<i64>) -> Result<Vec<i64>, Text> {
    if sizes.is_empty() {
        return Err(text!("Name at least one board, or no game would count.", "碁盤を1つ以上指定してください。"));
    }
    let mut seen = std::collections::HashSet::new();
    sizes.retain(|size| seen.insert(*size));
    sizes.into_iter().map(limits::board).collect()
}

pub(super) fn window(bands: Vec<WindowBand>) -> Result<Vec<WindowBand>, Text> {
    if bands.is_empty() || !bands.is_sorted_by(|lower, higher| lower.from < higher.from) {
        return Err(text!(
            "Give one band or more, lowest rank first.",
            "段級位の低い順に、1つ以上の区分を指定してください。"
        ));
    }
    match bands.iter().find(|band| !band.is_coherent() || band.games > LARGEST_SETTING as usize) {
        None => Ok(bands),
        Some(WindowBand { from, .. }) => Err(text!(
            "From {from}, the wins must rise from two ranks down (down_2) to two up (up_2), and lie within the games, which are at most {LARGEST_SETTING}.",
            "{from} からの区分は、「2つ下がる」から「2つ上がる」へ勝ち数が大きくなるようにし、局数（{LARGEST_SETTING}以下）を超えないようにしてください。"
        )),
    }
}
