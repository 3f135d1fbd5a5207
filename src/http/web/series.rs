//! Starting a series, and following it.

use askama::Template;

use super::fields::required;
use super::problem::ask_first;
use super::visit::{Ids, Visit, go_to, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::games::GameDraft;
use crate::club::page::{Page, Paging};
use crate::club::series::{NewSeries, SeriesQuery, SeriesView};
use crate::club::{games, series};
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::{MemberId, MemberRef, SeriesId};
use crate::points::result::Outcome;
use crate::text::text;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPublic, "/series", list)
        .post(Permission::KeepGames, "/series", start)
        .get(Permission::ReadPublic, "/series/{id}", one)
        .post(Permission::KeepGames, "/series/{id}/games", record)
        .post(Permission::KeepGames, "/series/{id}/delete", delete);
}

#[derive(Template)]
#[template(path = "series/list.html")]
struct List {
    visit: Visit,
    page: Page<SeriesView>,
}

async fn list(visit: Visit) -> Reply {
    let mut tx = visit.read().await?;
    show(&List { page: series::list(&mut tx, SeriesQuery::default(), visit.fields.paging(50)).await?, visit })
}

#[derive(Template)]
#[template(path = "series/series.html")]
struct Series {
    visit: Visit,
    series: SeriesView,
}

impl Series {
    fn name(&self, id: &Option<MemberId>) -> &str {
        [&self.series.a, &self.series.b]
            .into_iter()
            .find(|player| Some(player.id) == *id)
            .map_or("", |player| &player.name)
    }
}

/// Newest first.
pub async fn series_between(tx: &mut Tx, [one, other]: [MemberId; 2]) -> Result<Vec<SeriesView>> {
    let query = SeriesQuery { member: Some(MemberRef::Id(one)) };
    let mut series = series::list(tx, query, Paging::first(20)).await?.items;
    series.retain(|series| [series.a.id, series.b.id].contains(&other));
    Ok(series)
}

async fn one(visit: Visit, Ids(id): Ids<SeriesId>) -> Reply {
    let mut tx = visit.read().await?;
    show(&Series { series: series::get(&mut tx, id).await?, visit })
}

async fn start(visit: Visit) -> Reply {
    let fields = &visit.fields;
    let (a, b) = (required("a", fields.member("a"))?, required("b", fields.member("b"))?);
    let new = NewSeries {
        first_black: fields.has("b_first").then(|| b.clone()),
        a,
        b,
        system: fields.text("system"),
        step: fields.whole("step")?,
        margin: fields.whole("margin")?,
        order: fields.text("order"),
        length: fields.whole("length")?,
        stop_on_change: Some(fields.has("stop_on_change")),
    };
    go_to(format!("/series/{}", visit.write(async |tx| series::start(tx, new).await).await?.id))
}

async fn record(visit: Visit, Ids(id): Ids<SeriesId>) -> Reply {
    let series = series::get(&mut visit.read().await?, id).await?;
    let draft = GameDraft {
        players: Some(vec![MemberRef::Id(series.a.id), MemberRef::Id(series.b.id)]),
        winner: visit.fields.member_id("winner")?,
        outcome: visit.fields.choice("outcome")?.or(Some(Outcome::Win)),
        played_at: Some(visit.fields.text("played_at")),
        rated: Some(!visit.fields.has("friendly")),
        series: Some(Some(id)),
        ..visit.fields.new_game()
    };
    visit.write(async |tx| games::record(tx, draft).await).await?;
    go_to(format!("/series/{id}?saved=1"))
}

async fn delete(visit: Visit, Ids(id): Ids<SeriesId>) -> Reply {
    if !visit.is_sure() {
        let question = text!(
            "Delete this series? Its games stay, as ordinary games.",
            "この番碁を削除しますか？対局は、通常の対局として残ります。"
        );
        return ask_first(&visit, question, text!("Delete it", "削除する"));
    }
    visit.write(async |tx| series::delete(tx, id).await).await?;
    go_to("/series?saved=1")
}
