//! What handicap for A against B.

mod matchup;
mod stand_in;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use self::matchup::{AsOf, Matchup};
use super::chart::{Chart, TermsView, Variation, games_before};
use super::ratings::{RatingView, Ratings};
use super::{grouping, lookup, period};
use crate::access::Permission;
use crate::club::chart::within_its_cycle;
use crate::error::{Faults, Result};
use crate::handicap::{Board, Color, Name, Terms};
use crate::ledger::{Context, Ledger, Tx};
use crate::model::PRESENT;
use crate::model::{ByColor, MemberId, MemberRef};
use crate::points::ranks::ClubRank;
use crate::store::games::GameFilter;

#[derive(Debug, Clone, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct HandicapQuery {
    /// An id, `number:` and a card number, a name, a reading or an alias. For someone who is no member, `points:150` or
    /// `rank:3k`.
    #[param(value_type = String)]
    pub a: MemberRef,
    /// The other member. The order does not matter, except in proposing colours for a first even game.
    #[param(value_type = String)]
    pub b: MemberRef,
    /// By default, the club's own. `egf` and `ogs` go by those ratings.
    pub system: Option<String>,
    /// Which game of the cycle, from 1. By default, the pair's next.
    pub game: Option<i64>,
    /// The terms as they stood at this time, or at the end of this date.
    pub at: Option<String>,
}

impl HandicapQuery {
    pub fn between(a: MemberRef, b: MemberRef) -> Self {
        Self { a, b, system: None, game: None, at: None }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Handicap)]
pub struct HandicapView {
    pub system: String,
    /// Under nigiri the colours are a proposal: whoever had White in the pair's last game takes Black.
    pub black: Contender,
    pub white: Contender,
    /// In points, or under a rank system in ranks.
    pub difference: u32,
    /// Which game of the cycle this is, from 1.
    pub game: u32,
    pub cycle_length: u32,
    #[serde(flatten)]
    pub terms: TermsView,
    /// Where the terms take turns, such as `先相先の第2局（全3局）`.
    pub place_in_cycle: Option<String>,
    pub text: String,
}

/// A member's strength at one time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Contender {
    /// 0 for someone who was named by their points or rank.
    pub id: MemberId,
    pub name: String,
    pub points: i64,
    /// The member's own rank, or else that of the points. Under `egf` and `ogs`, that of the rating.
    #[schema(value_type = String)]
    pub rank: ClubRank,
    /// Only under `egf` and `ogs`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub rating: Option<f64>,
}

/// A query whose values are sound and whose members are known.
struct Question {
    /// As they were named.
    pair: [MemberId; 2],
    chart: Chart,
    /// How many games of the cycle are taken as played.
    game: Option<usize>,
    as_of: AsOf,
}

/// Most questions are answered from the snapshot, with no transaction.
pub async fn get(
    ledger: &Ledger,
    ratings: &Ratings,
    context: &Context,
    query: &HandicapQuery,
    variation: Variation,
) -> Result<HandicapView> {
    if stand_in::is_in(context, query) {
        return Box::pin(stand_in::answer(&mut ledger.read(&context.caller).await?, query, variation)).await;
    }
    let question = Question::read(context, query, variation.clone())?;
    let rated = match question.chart.ratings {
        // Before the transaction opens, so that no connection is held through the wait.
        Some(system) => Some(ratings.of_pair(context, system, question.pair, question.as_of.bound).await?),
        None => None,
    };
    if question.as_of.bound.is_none() {
        let matchup = Matchup::now(context, question.pair, &question.chart, rated.as_ref());
        if !matchup.depends_on_earlier_games() {
            return Ok(view(context, question.chart, matchup, 0, None));
        }
    }
    answer(&mut ledger.read(&context.caller).await?, query, variation, rated.as_ref()).await
}

/// Under the club's own system.
pub async fn between(tx: &mut Tx, a: MemberRef, b: MemberRef, board: Option<i64>) -> Result<HandicapView> {
    answer(tx, &HandicapQuery::between(a, b), Variation { board, order: None }, None).await
}

/// The terms that the club's rules give now, and who takes Black unless it is nigiri.
pub(super) async fn club_terms(tx: &mut Tx, pair: [MemberId; 2], board: Board) -> Result<(Option<MemberId>, Terms)> {
    let matchup = Matchup::now(tx, pair, &Chart::own(tx.rules(), board), None);
    let now = AsOf::new(tx, None);
    let terms = matchup.cycle[matchup.games_into_the_cycle(tx, now).await? % matchup.cycle.len()];
    let black = if terms.weaker_plays == Color::Black { matchup.weaker.id } else { matchup.stronger.id };
    Ok(((terms.name != Name::EVEN).then_some(black), terms))
}

impl Question {
    fn read(context: &Context, query: &HandicapQuery, variation: Variation) -> Result<Self> {
        let (mut chart, game, as_of) = read_all_but_the_pair(context, query, variation.clone())?;
        let pair = lookup::pair(context, &query.a, &query.b)?.map(|entry| entry.member.id);
        if let (None, Some(usual)) = (variation.board, grouping::usual_board(&context.club, pair, PRESENT)) {
            chart.board = Board::try_from(usual).unwrap_or_default();
        }
        Ok(Self { pair, chart, game, as_of })
    }
}

fn read_all_but_the_pair(
    context: &Context,
    query: &HandicapQuery,
    variation: Variation,
) -> Result<(Chart, Option<usize>, AsOf)> {
    context.require(Permission::ReadPublic)?;
    let mut faults = Faults::default();
    let game = faults.check("game", query.game, games_before);
    let bound = faults.check("at", query.at.as_deref(), |at| period::bound(&context.club.calendar, at));
    faults.finish()?;
    let as_of = AsOf::new(context, bound);
    Ok((Chart::new(context.club.rules.at(as_of.at), query.system.as_deref(), variation)?, game, as_of))
}

async fn answer(
    tx: &mut Tx,
    query: &HandicapQuery,
    variation: Variation,
    rated: Option<&[RatingView; 2]>,
) -> Result<HandicapView> {
    let Question { pair, chart, game, as_of } = Question::read(tx, query, variation)?;
    let matchup = Matchup::as_of(tx, pair, &chart, as_of, rated).await?;
    let played = match game {
        Some(played) => played,
        None => matchup.games_into_the_cycle(tx, as_of).await?,
    };
    let position = played % matchup.cycle.len();
    let [a, b] = pair;
    let proposed_black = if matchup.cycle[position].name != Name::EVEN {
        None
    } else if game.is_some() && matchup.cycle.len() > 1 {
        Some(if position == 0 { a } else { b })
    } else {
        let filter = GameFilter { with_colors: true, ..as_of.games_between(pair) };
        Some(tx.db.latest_games(&filter, 1).await?.pop().map_or(a, |last| last.second_id))
    };
    let proposed = proposed_black.map(|black| if black == matchup.weaker.id { Color::Black } else { Color::White });
    Ok(view(tx, chart, matchup, played, proposed))
}

/// `proposed` is given for an even game, and is the colour of the weaker player.
fn view(
    context: &Context,
    chart: Chart,
    Matchup { weaker, stronger, difference, cycle, .. }: Matchup,
    played: usize,
    proposed: Option<Color>,
) -> HandicapView {
    let (position, language) = (played % cycle.len(), context.language());
    let mut terms = cycle[position];
    if proposed.is_some() {
        // With no komi the colours are drawn once, and then taken in turn.
        terms.nigiri = cycle.len() == 1 || played == 0;
    }
    let place_in_cycle = terms.place_in_cycle(position as u32 + 1, cycle.len() as u32, language);
    let ByColor { black, white } = ByColor::giving(proposed.unwrap_or(terms.weaker_plays), weaker, stronger);
    HandicapView {
        system: chart.name,
        text: within_its_cycle(place_in_cycle.clone(), terms.sentence(&black.name, language), language),
        place_in_cycle,
        black,
        white,
        difference,
        game: position as u32 + 1,
        cycle_length: cycle.len() as u32,
        terms: TermsView::new(&terms, chart.board, language),
    }
}
