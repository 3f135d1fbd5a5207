//! Series (打込み, 番碁): starting one, and letting games into it.

mod view;

use jiff::Timestamp;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::error::Code;

pub use self::view::SeriesView;
use self::view::{logged, series_view};
use super::page::{Page, Paging};
use super::{boards, game_changes, lookup};
use crate::access::Permission;
use crate::error::{Error, Faults, Refusal, Result};
use crate::handicap::{Series, SeriesRules, Side, System, Terms};
use crate::ledger::{Context, Tx, WriteTx};
use crate::limits::{positive, within};
use crate::model::{Action, Game, MemberId, MemberRef, SeriesId};
use crate::points::result::Outcome;
use crate::store::games::GameFilter;
use crate::store::room::BoardRow;
use crate::store::series::SeriesRow;
use crate::text::{InvalidValue, Text, text};

/// From 30k to 9d.
const WIDEST_GAP: i64 = 38;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSeries {
    pub a: MemberRef,
    pub b: MemberRef,
    /// A rank system: `oteai` by default.
    pub system: Option<String>,
    /// 0 is 互先, and `n` has `a` give the terms of a gap of `n`. By default, from their ranks.
    pub step: Option<i64>,
    /// The lead that moves the step: 4 by default.
    pub margin: Option<i64>,
    /// The order of 先相先: `BWB` or `BBW`.
    pub order: Option<String>,
    /// Who takes Black first at 互先: `a` by default.
    pub first_black: Option<MemberRef>,
    /// The number of games, such as 10 for 十番碁. By default there is no end.
    pub length: Option<i64>,
    /// End at the first change of step.
    pub stop_on_change: Option<bool>,
}

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SeriesQuery {
    #[param(value_type = Option<String>)]
    pub member: Option<MemberRef>,
}

pub async fn start(tx: &mut WriteTx, new: NewSeries) -> Result<SeriesView> {
    tx.require(Permission::KeepGames)?;
    let id = tx.ids.next_id();
    let row = agreed(tx, id, new)?;
    tx.db.save_one(&row).await?;
    tx.audit(Action::Create, id, (), logged(&row));
    series_view(tx, &row).await
}

pub async fn get(tx: &mut Tx, id: SeriesId) -> Result<SeriesView> {
    tx.require(Permission::ReadPublic)?;
    let row = stored(tx, id).await?;
    series_view(tx, &row).await
}

/// Newest first.
pub async fn list(tx: &mut Tx, query: SeriesQuery, paging: Paging) -> Result<Page<SeriesView>> {
    tx.require(Permission::ReadPublic)?;
    let member = lookup::optional_id(tx, "member", query.member.as_ref())?;
    let rows = tx.db.series(member, paging.cursor()?, paging.rows()?).await?;
    let page = paging.page(rows, |row| row.id)?;
    let mut items = Vec::new();
    for row in &page.items {
        items.push(series_view(tx, row).await?);
    }
    Ok(Page { items, next: page.next })
}

/// Its games stay, as ordinary games.
pub async fn delete(tx: &mut WriteTx, id: SeriesId) -> Result<()> {
    tx.require(Permission::KeepGames)?;
    let row = stored(tx, id).await?;
    let view = series_view(tx, &row).await?;
    tx.caller.expects(&view)?;
    for voided in [false, true] {
        for was in tx.db.games(&GameFilter { series: Some(id), voided, ..GameFilter::default() }).await? {
            let mut game = Game { series_id: None, ..was.clone() };
            game_changes::admit(tx, Action::Update, &was, &mut game).await?;
            tx.save_games(&[game]).await?;
        }
    }
    for board in tx.db.boards_of_series(id).await? {
        boards::update(tx, &BoardRow { series_id: None, ..board }).await?;
    }
    tx.db.delete::<SeriesRow>(&[id]).await?;
    tx.audit(Action::Delete, id, logged(&row), ());
    Ok(())
}

fn agreed(context: &Context, id: SeriesId, new: NewSeries) -> Result<SeriesRow> {
    let [a, b] = lookup::pair(context, &new.a, &new.b)?.map(|entry| entry.member.id);
    let first_black = lookup::optional_id(context, "first_black", new.first_black.as_ref())?.unwrap_or(a);
    let mut faults = Faults::default();
    if first_black != a && first_black != b {
        faults.add("first_black", text!("This member is neither a nor b.", "この会員は a でも b でもありません。"));
    }
    let name = new.system.unwrap_or_else(|| "oteai".to_owned());
    let system = faults.check("system", Some(&name), |name| match context.rules().preset(name) {
        Some(System::Ranks(system)) => Ok(system),
        _ => {
            let choices: Vec<_> =
                System::presets().filter(|(_, system)| system.uses_ranks()).map(|(name, _)| name).collect();
            Err(InvalidValue::not_one_of(name, &choices))
        }
    });
    let order = faults.check("order", new.order, |order| order.parse());
    let step = faults.check("step", new.step, within(-WIDEST_GAP..=WIDEST_GAP)).map(|step| step as i32);
    let margin = faults.check("margin", new.margin, positive(100));
    let length = faults.check("length", new.length, positive(1000));
    let system = faults.finish_with(system)?;

    let gap = context.ranks().steps_above(context.strength_of(a).rank, context.strength_of(b).rank);
    let defaults = SeriesRules::new(system, gap);
    Ok(SeriesRow {
        id,
        a_id: a,
        b_id: b,
        system: name,
        color_order: order.unwrap_or(system.order),
        even_komi: system.even_komi,
        first_step: step.unwrap_or(defaults.step),
        margin: margin.unwrap_or(defaults.margin),
        a_black_first: first_black == a,
        length,
        stop_on_change: new.stop_on_change == Some(true),
        created_at: context.now,
    })
}

async fn stored(tx: &mut Tx, id: SeriesId) -> Result<SeriesRow> {
    tx.db.get(id).await?.ok_or_else(|| Error::new(Code::SeriesNotFound, no_series(id)))
}

/// The series that a game names, if it is its players'.
pub(super) async fn of_pair(tx: &mut Tx, id: SeriesId, pair: [MemberId; 2]) -> Result<SeriesRow> {
    let row: SeriesRow = tx.db.get(id).await?.ok_or_else(|| Error::invalid("series", no_series(id)))?;
    if pair.iter().all(|player| row.players().contains(player)) {
        return Ok(row);
    }
    let detail = text!("Series {id} is between other players.", "番碁 {id} は別の対局者のものです。");
    Err(Refusal::new(Code::SeriesOfOthers, detail).at("series").into())
}

/// Who has Black, and on what terms, in a game at this time. It is refused once the series is finished.
pub(super) async fn terms_due(tx: &mut Tx, row: &SeriesRow, at: Timestamp) -> Result<(MemberId, Terms)> {
    let mut series = Series::new(row.rules()?);
    // A game entered late had the terms of its own day.
    let mut due_then = None;
    for played in counted_games(tx, row.id).await? {
        if played.at > at && due_then.is_none() {
            due_then = series.next_game();
        }
        series.play(winning_side(row, &played));
    }
    let Some(next) = series.next_game() else {
        let id = row.id;
        let detail = text!("Series {id} is finished.", "番碁 {id} は終了しています。");
        return Err(Refusal::new(Code::SeriesFinished, detail).at("series").into());
    };
    let due = due_then.unwrap_or(next);
    Ok((row.player(due.black), due.terms))
}

/// In the order played. A game with no result is not part of the count.
async fn counted_games(tx: &mut Tx, id: SeriesId) -> Result<Vec<Game>> {
    let mut games = tx.db.games(&GameFilter { series: Some(id), ..GameFilter::default() }).await?;
    games.retain(|game| game.outcome != Outcome::NoResult);
    Ok(games)
}

fn winning_side(row: &SeriesRow, game: &Game) -> Option<Side> {
    game.winner_id.map(|winner| if winner == row.a_id { Side::A } else { Side::B })
}

fn no_series(id: SeriesId) -> Text {
    text!("There is no series {id}.", "番碁 {id} はありません。")
}
