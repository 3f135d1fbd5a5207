//! Series (打込み, 番碁): starting one, and letting games into it.

mod view;

use jiff::Timestamp;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
pub use view::SeriesView;

use super::limits::{positive, within};
use super::members::MemberRef;
use super::{Caller, Club, Error, Faults, Kind, Page, Paging, Refusal, Result, Session};
use crate::handicap::{InvalidValue, Series, SeriesRules, Side, System, Terms};
use crate::points::result::Outcome;
use crate::store::audit::{Action, Subject};
use crate::store::counters::Counter;
use crate::store::games::{Game, GameFilter};
use crate::store::series::SeriesRow;
use crate::text::{Text, text};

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

impl Club {
    pub async fn start_series(&self, caller: &Caller, new: NewSeries) -> Result<SeriesView> {
        self.write(caller, async |session| {
            let row = session.new_series(new).await?;
            session.db.save_one(&row).await?;
            session.audit(Action::Create, (Subject::Series, row.id), (), view::logged(&row));
            session.series_view(&row).await
        })
        .await
    }

    pub async fn series(&self, caller: &Caller, id: i64) -> Result<SeriesView> {
        let mut session = self.read(caller).await?;
        let row = session.series_row(id).await?;
        session.series_view(&row).await
    }

    /// Newest first.
    pub async fn all_series(&self, caller: &Caller, query: SeriesQuery, paging: Paging) -> Result<Page<SeriesView>> {
        let mut session = self.read(caller).await?;
        let member = session.find_id("member", query.member.as_ref()).await?;
        let rows = session.db.series(member, paging.cursor()?, paging.rows()?).await?;
        let (page, mut items) = (paging.page(rows, |row| row.id)?, Vec::new());
        for row in &page.items {
            items.push(session.series_view(row).await?);
        }
        Ok(Page { items, next: page.next })
    }

    /// Deletes a series. Its games stay, as ordinary games.
    pub async fn delete_series(&self, caller: &Caller, id: i64) -> Result<()> {
        self.write(caller, async |session| {
            let row = session.series_row(id).await?;
            caller.expects(&session.series_view(&row).await?)?;
            for voided in [false, true] {
                for was in session.db.games(&GameFilter { series: Some(id), voided, ..GameFilter::default() }).await? {
                    let game = Game { series_id: None, ..was.clone() };
                    session.db.save_one(&game).await?;
                    session.audit_game(Action::Update, Some(&was), &game);
                }
            }
            session.db.take_boards_out_of_series(id).await?;
            session.db.delete::<SeriesRow>(&[id]).await?;
            session.audit(Action::Delete, (Subject::Series, id), view::logged(&row), ());
            Ok(())
        })
        .await
    }
}

impl Session {
    async fn new_series(&mut self, new: NewSeries) -> Result<SeriesRow> {
        let [a, b] = self.find_pair(&new.a, &new.b).await?;
        let first_black = self.find_id("first_black", new.first_black.as_ref()).await?.unwrap_or(a.member.id);
        let mut faults = Faults::default();
        if first_black != a.member.id && first_black != b.member.id {
            faults.add("first_black", text!("This member is neither a nor b.", "この会員は a でも b でもありません。"));
        }
        let name = new.system.unwrap_or_else(|| "oteai".to_owned());
        let system = faults.check("system", Some(&name), |name| match self.rules().preset(name) {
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

        let defaults = SeriesRules::new(system, self.rank_of(&a).steps_above(self.rank_of(&b)));
        Ok(SeriesRow {
            id: self.ids.next(Counter::Series),
            a_id: a.member.id,
            b_id: b.member.id,
            system: name,
            color_order: order.unwrap_or(system.order),
            even_komi: system.even_komi,
            first_step: step.unwrap_or(defaults.step),
            margin: margin.unwrap_or(defaults.margin),
            a_black_first: first_black == a.member.id,
            length,
            stop_on_change: new.stop_on_change == Some(true),
            created_at: self.now,
        })
    }

    async fn series_row(&mut self, id: i64) -> Result<SeriesRow> {
        self.db.get(id).await?.ok_or_else(|| Error::not_found("series_not_found", no_series(id)))
    }

    /// The series that a game names, if it is its players'.
    pub(super) async fn series_of(&mut self, id: i64, pair: [i64; 2]) -> Result<SeriesRow> {
        let row: SeriesRow = self.db.get(id).await?.ok_or_else(|| Error::invalid("series", no_series(id)))?;
        if pair.iter().all(|player| row.players().contains(player)) {
            return Ok(row);
        }
        let detail = text!("Series {id} is between other players.", "番碁 {id} は別の対局者のものです。");
        Err(Refusal::new(Kind::Invalid, "series_of_others", detail).at("series").into())
    }

    /// Checks that a game may join a series, and gives the Black player and the terms that are due.
    pub(super) async fn admit_to_series(&mut self, id: i64, pair: [i64; 2], at: Timestamp) -> Result<(i64, Terms)> {
        let row = self.series_of(id, pair).await?;
        let (mut series, games) = (Series::new(row.rules()?), self.series_games(id).await?);
        // A game entered late had the terms of its own day.
        let mut due = None;
        for played in &games {
            if played.at > at && due.is_none() {
                due = series.next_game();
            }
            series.play(winning_side(&row, played));
        }
        let finished = || {
            let detail = text!("Series {id} is finished.", "番碁 {id} は終了しています。");
            Refusal::new(Kind::Invalid, "series_finished", detail).at("series")
        };
        let next = series.next_game().ok_or_else(finished)?;
        let due = due.unwrap_or(next);
        Ok((row.player(due.black), due.terms))
    }

    /// In the order played. A game with no result is not part of the count.
    async fn series_games(&mut self, id: i64) -> Result<Vec<Game>> {
        let mut games = self.db.games(&GameFilter { series: Some(id), ..GameFilter::default() }).await?;
        games.retain(|game| game.outcome != Outcome::NoResult);
        Ok(games)
    }
}

fn winning_side(row: &SeriesRow, game: &Game) -> Option<Side> {
    game.winner_id.map(|winner| if winner == row.a_id { Side::A } else { Side::B })
}

fn no_series(id: i64) -> Text {
    text!("There is no series {id}.", "番碁 {id} はありません。")
}
