//! The terms against someone who is no member, and is named by their strength: `points:150` or `rank:3k`.

use unicode_normalization::UnicodeNormalization;

use super::matchup::{AsOf, Matchup, contender_as_of};
use super::{Contender, HandicapQuery, HandicapView, read_all_but_the_pair, view};
use crate::club::chart::Variation;
use crate::club::lookup;
use crate::error::{Error, Result};
use crate::handicap::{Color, Name};
use crate::ledger::{Context, Tx};
use crate::limits;
use crate::model::{MemberId, MemberRef};
use crate::points::ranks::ClubRank;
use crate::points::ranks::Ranks;
use crate::text::{Text, text};

/// What follows the colon.
enum Stated {
    Points(String),
    Rank(String),
}

pub fn is_in(context: &Context, query: &HandicapQuery) -> bool {
    [&query.a, &query.b].into_iter().any(|player| stated(context, player).is_some())
}

/// With the text as it was given. A member who is called that comes first.
fn stated<'a>(context: &Context, player: &'a MemberRef) -> Option<(&'a str, Stated)> {
    let MemberRef::Name(name) = player else { return None };
    let (kind, value) = name.split_once([':', '：'])?;
    let value = value.trim().nfkc().collect();
    let stated = match kind.to_ascii_lowercase().as_str() {
        "points" => Stated::Points(value),
        "rank" => Stated::Rank(value),
        _ => return None,
    };
    lookup::is_nobodys(context, name).then_some((name, stated))
}

/// The two have no earlier games.
pub async fn answer(tx: &mut Tx, query: &HandicapQuery, variation: Variation) -> Result<HandicapView> {
    let (chart, game, as_of) = read_all_but_the_pair(tx, query, variation)?;
    if chart.ratings.is_some() {
        let message = text!(
            "Only a member has a rating. For someone named by points or rank, choose another system.",
            "レーティングがあるのは会員だけです。点数や段級位で指定するときは、ほかの方式を選んでください。"
        );
        return Err(Error::invalid("system", message));
    }
    let [a, b] = [contender(tx, "a", &query.a, as_of).await?, contender(tx, "b", &query.b, as_of).await?];
    let matchup = Matchup::new(tx, [a.clone(), b], &chart, None);
    let played = game.unwrap_or(0);
    let position = played % matchup.cycle.len();
    let color_of_a = if position == 0 { Color::Black } else { Color::White };
    let proposed = if matchup.weaker == a { color_of_a } else { color_of_a.opposite() };
    let is_even = matchup.cycle[position].name == Name::EVEN;
    Ok(view(tx, chart, matchup, played, is_even.then_some(proposed)))
}

async fn contender(tx: &mut Tx, field: &str, player: &MemberRef, as_of: AsOf) -> Result<Contender> {
    let Some((name, stated)) = stated(tx, player) else {
        let member = lookup::id(tx, field, player)?;
        return contender_as_of(tx, member, as_of).await;
    };
    let ranks = tx.club.rules.at(as_of.at).ranks();
    let (points, rank) = strength(stated, &ranks).map_err(|message| Error::invalid(field, message))?;
    Ok(Contender { id: MemberId(0), name: name.to_owned(), points, rank, rating: None })
}

/// A rank stands for the points with which a newcomer of that rank would begin.
fn strength(stated: Stated, ranks: &Ranks) -> Result<(i64, ClubRank), Text> {
    match stated {
        Stated::Points(points) => {
            let not_a_number =
                text!("Give a whole number, as in points:150.", "points:150 のように整数で指定してください。");
            let points = limits::points(points.parse().map_err(|_| not_a_number)?)?;
            Ok((points, ranks.of_points(points)))
        }
        Stated::Rank(rank) => {
            let rank = ranks.read(&rank)?;
            Ok((ranks.starting_points(rank), rank))
        }
    }
}
