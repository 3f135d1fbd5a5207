//! Rules as a club writes them, and the checks that resolve them.

use crate::points::promotion::period::PeriodRule;
use crate::points::ranks::{BadTable, ClubRank, RankRow, RankTable, Ranks};
use crate::points::rules::{GapIn, Run};
use crate::text::Language;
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
    pub promotion_period: Option<PeriodRule>,
    /// The club's own ranks, weakest first: up to 200.
    pub rank_table: Option<Vec<RankRow>>,
    /// Terms and pages go by the rank of the points, even for a member who has one of their own.
    pub rank_follows_points: Option<bool>,
    /// With `ranks`, the `rows` are by the gap in ranks.
    pub gap_in: Option<GapIn>,
    /// No game takes a card below this.
    pub lowest_points: Option<i64>,
    pub run: Option<Run>,
    pub no_komi_from_stones: Option<i64>,
    /// A game of this many stones or more moves nothing.
    pub unrated_from_stones: Option<i64>,
    /// True moves the members' points onto the new ranks, so that everyone has the rank that they had. It is no setting,
    /// and does not go with `effective_at`. False leaves the points. One or the other is needed if a rank would change.
    pub keep_ranks: Option<bool>,
    /// Ignored, so that rules can be sent back as they were read.
    #[serde(rename = "id")]
    pub _id: Option<i64>,
}

impl RulesDraft {
    /// `before` are the club's rules so far, whose ranks a setting may still name.
    pub fn check(mut self, before: &Rules) -> Result<(Rules, Option<When>)> {
        let system = match self.system.as_str() {
            OWN_TABLE => System::Table(table(self.rows.take().unwrap_or_default())?),
            name => System::preset(name).ok_or_else(|| Error::invalid("system", unknown_system(name, OWN_TABLE)))?,
        };
        let (mut rules, mut faults) = (Rules::for_system(&self.system, &system), Faults::default());
        self.check_handicaps(&mut rules, &mut faults);
        self.check_movement(&mut rules, &mut faults);
        rules.known_tables = before.known_tables.clone();
        rules.rank_table = self.rank_table.map(rank_table).transpose()?;
        rules.rank_follows_points = self.rank_follows_points == Some(true);
        let ranks = rules.ranks();
        faults
            .set("promotion_window", &mut rules.promotion_window, self.promotion_window, |bands| window(bands, &ranks));
        rules.promotion_period = self.promotion_period;
        self.promotion_period.into_iter().for_each(|rule| check_period(rule, &mut faults));
        if self.keep_ranks == Some(true) && self.effective_at.is_some() {
            let message = text!(
                "Members' ranks can be kept only by rules that begin now.",
                "会員の段級位を引き継げるのは、今から適用する規定だけです。"
            );
            faults.add("effective_at", message);
        }
        let when = faults.check("effective_at", self.effective_at, |at| at.parse());
        faults.finish().map(|()| (rules, when))
    }

    fn check_handicaps(&self, rules: &mut Rules, faults: &mut Faults) {
        let is_formula = rules.points_per_stone.is_some();
        let fits = [
            ("points_per_stone", self.points_per_stone.is_some(), is_formula),
            ("komi_at_zero", self.komi_at_zero.is_some(), is_formula),
            ("first_stone_at", self.first_stone_at.is_some(), is_formula),
            ("gap_in", self.gap_in == Some(GapIn::Ranks), !is_formula),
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
        // A rank system goes by ranks of itself.
        rules.gap_in = self.gap_in.filter(|_| rules.rows.is_some()).unwrap_or_default();
        rules.no_komi_from_stones = faults.check("no_komi_from_stones", self.no_komi_from_stones, some_stones);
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
        faults.set("step", &mut rules.step, self.step, within(0..=LARGEST_SETTING.into()));
        faults.check("run.games", self.run, |run| within(2..=LARGEST_SETTING.into())(run.games));
        faults.check("run.step", self.run, |run| size(run.step));
        rules.run = self.run;
        rules.lowest_points = faults.check("lowest_points", self.lowest_points, limits::points);
        rules.unrated_from_stones = faults.check("unrated_from_stones", self.unrated_from_stones, some_stones);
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

fn rank_table(rows: Vec<RankRow>) -> Result<RankTable> {
    let names: Vec<ClubRank> = rows.iter().map(|row| row.name).collect();
    RankTable::try_from(rows).map_err(|BadTable { place, message }| {
        let Some((index, field)) = place else { return Error::invalid("rank_table", message) };
        let (number, name) = (index + 1, names[index]);
        let label = name.label(Language::Japanese);
        let row = text!("Row {number}, {name}:", "{number}行目（{label}）：");
        Error::invalid(&format!("rank_table[{index}].{field}"), row.then(&message))
    })
}

fn some_stones(stones: i64) -> Result<u32, Text> {
    within(2..=MOST_STONES)(stones).map(|stones| stones as u32)
}

pub(super) fn check_period(rule: PeriodRule, faults: &mut Faults) {
    faults.check("promotion_period.min_games", Some(rule.min_games), within(1..=LARGEST_SETTING.into()));
    let up_at = faults.check("promotion_period.up_at", Some(rule.up_at), within(1..=100));
    faults.check("promotion_period.down_at", rule.down_at, within(0..=up_at.unwrap_or(100) - 1));
}

fn boards(mut sizes: Vec<i64>) -> Result<Vec<i64>, Text> {
    if sizes.is_empty() {
        return Err(text!("Name at least one board, or no game would count.", "碁盤を1つ以上指定してください。"));
    }
    let mut seen = std::collections::HashSet::new();
    sizes.retain(|size| seen.insert(*size));
    sizes.into_iter().map(limits::board).collect()
}

pub(super) fn window(mut bands: Vec<WindowBand>, ranks: &Ranks) -> Result<Vec<WindowBand>, Text> {
    for band in &mut bands {
        band.from = ranks.checked(band.from)?;
    }
    if bands.is_empty() || !bands.is_sorted_by(|lower, higher| ranks.is_above(higher.from, lower.from)) {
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
