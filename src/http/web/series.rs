//! Starting a series, and following it.

use askama::Template;
use axum::routing::{get, post};

use super::fields::required;
use super::visit::{Ids, go_to, show};
use super::{Pages, Reply, Visit};
use crate::club::games::GameDraft;
use crate::club::members::MemberRef;
use crate::club::series::{NewSeries, SeriesQuery, SeriesView};
use crate::club::{Page, Paging, Result};
use crate::http::Access;
use crate::points::result::Outcome;

pub fn add_to(pages: &mut Pages) {
    pages
        .add(Access::Public, "/series", get(list))
        .add(Access::Desk, "/series", post(start))
        .add(Access::Public, "/series/{id}", get(series))
        .add(Access::Desk, "/series/{id}/games", post(record))
        .add(Access::Desk, "/series/{id}/delete", post(delete));
}

#[derive(Template)]
#[template(path = "series/list.html")]
struct List {
    v: Visit,
    page: Page<SeriesView>,
}

async fn list(v: Visit) -> Reply {
    show(&List { page: v.club.all_series(&v.caller, SeriesQuery::default(), v.fields.paging(50)).await?, v })
}

#[derive(Template)]
#[template(path = "series/series.html")]
struct Series {
    v: Visit,
    series: SeriesView,
}

impl Series {
    fn name(&self, id: &Option<i64>) -> &str {
        [&self.series.a, &self.series.b]
            .into_iter()
            .find(|player| Some(player.id) == *id)
            .map_or("", |player| &player.name)
    }
}

impl Visit {
    /// Who is ahead at the present terms, and by how much.
    pub fn lead(&self, series: &SeriesView, lead: &i32) -> String {
        let (name, games) = (if *lead > 0 { &series.a.name } else { &series.b.name }, lead.abs());
        match games {
            0 => self.t("Level", "五分").to_owned(),
            _ => self.language.pick(format!("{name} leads by {games}"), format!("{name}さんの{games}番勝ち越し")),
        }
    }
}

/// Newest first.
pub async fn series_between(v: &Visit, [one, other]: [i64; 2]) -> Result<Vec<SeriesView>> {
    let query = SeriesQuery { member: Some(MemberRef::Id(one)) };
    let mut series = v.club.all_series(&v.caller, query, Paging::first(20)).await?.items;
    series.retain(|series| [series.a.id, series.b.id].contains(&other));
    Ok(series)
}

async fn series(v: Visit, Ids(id): Ids) -> Reply {
    show(&Series { series: v.club.series(&v.caller, id).await?, v })
}

async fn start(v: Visit) -> Reply {
    let fields = &v.fields;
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
    go_to(format!("/series/{}", v.club.start_series(&v.caller, new).await?.id))
}

async fn record(v: Visit, Ids(id): Ids) -> Reply {
    let series = v.club.series(&v.caller, id).await?;
    let draft = GameDraft {
        players: Some(vec![MemberRef::Id(series.a.id), MemberRef::Id(series.b.id)]),
        winner: v.fields.id("winner")?,
        outcome: v.fields.choice("outcome")?.or(Some(Outcome::Win)),
        played_at: Some(v.fields.text("played_at")),
        rated: Some(!v.fields.has("friendly")),
        series: Some(Some(id)),
        ask_if_repeated: !v.fields.has("confirmed"),
        ..GameDraft::default()
    };
    v.club.record_game(&v.caller, draft).await.and_then(|_| go_to(format!("/series/{id}?saved=1")))
}

async fn delete(v: Visit, Ids(id): Ids) -> Reply {
    v.club.delete_series(&v.caller, id).await.and_then(|()| go_to("/series?saved=1"))
}
