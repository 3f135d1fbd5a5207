//! Starting a series, and following it.

use askama::Template;
use serde::Deserialize;

use super::problem::ask_first;
use super::request::{Ids, PageRequest, go_to, show};
use super::{Pages, Reply};
use crate::club::games::{self, GameDraft};
use crate::club::page::{Page, Paging};
use crate::club::series::{self, NewSeries, SeriesQuery, SeriesView};
use crate::error::Result;
use crate::http::web::prelude::*;
use crate::input::TypedMember;
use crate::ledger::Tx;
use crate::model::{MemberId, MemberRef, SeriesId};
use crate::points::result::Outcome;
use crate::text::text;

in_the_requests_language!(List, Series);

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPublic, path::SERIES, list)
        .post(Permission::KeepGames, path::SERIES, start)
        .get(Permission::ReadPublic, path::ONE_SERIES, one)
        .post(Permission::KeepGames, path::RECORD_IN_SERIES, record)
        .post(Permission::KeepGames, path::DELETE_SERIES, delete);
}

#[derive(Template)]
#[template(path = "series/list.html")]
struct List {
    request: PageRequest,
    page: Page<SeriesView>,
}

async fn list(request: PageRequest) -> Reply {
    let mut tx = request.read().await?;
    show(&List { page: series::list(&mut tx, SeriesQuery::default(), request.paging(50)).await?, request })
}

#[derive(Template)]
#[template(path = "series/series.html")]
struct Series {
    request: PageRequest,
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

async fn one(request: PageRequest, Ids(id): Ids<SeriesId>) -> Reply {
    let mut tx = request.read().await?;
    show(&Series { series: series::get(&mut tx, id).await?, request })
}

#[derive(Deserialize)]
struct SeriesForm {
    a: TypedMember,
    b: TypedMember,
    b_first: bool,
    system: Option<String>,
    step: Option<i64>,
    margin: Option<i64>,
    order: Option<String>,
    length: Option<i64>,
    stop_on_change: bool,
}

async fn start(request: PageRequest) -> Reply {
    let SeriesForm {
        a: TypedMember(a),
        b: TypedMember(b),
        b_first,
        system,
        step,
        margin,
        order,
        length,
        stop_on_change,
    } = request.form()?;
    let (first_black, stop_on_change) = (b_first.then(|| b.clone()), Some(stop_on_change));
    let new = NewSeries { a, b, first_black, system, step, margin, order, length, stop_on_change };
    go_to(path::ONE_SERIES.of(request.write(async |tx| series::start(tx, new).await).await?.id))
}

#[derive(Deserialize)]
struct NextGame {
    winner: Option<MemberId>,
    outcome: Option<Outcome>,
    played_at: Option<String>,
    friendly: bool,
}

async fn record(request: PageRequest, Ids(id): Ids<SeriesId>) -> Reply {
    let series = series::get(&mut request.read().await?, id).await?;
    let form: NextGame = request.form()?;
    let draft = GameDraft {
        players: Some(vec![MemberRef::Id(series.a.id), MemberRef::Id(series.b.id)]),
        winner: form.winner.map(MemberRef::Id),
        outcome: form.outcome.or(Some(Outcome::Win)),
        played_at: Some(form.played_at),
        rated: Some(!form.friendly),
        series: Some(Some(id)),
        ..request.answers().new_game()
    };
    request.write(async |tx| games::record(tx, draft).await).await?;
    go_to(path::ONE_SERIES.of(id).saved())
}

async fn delete(request: PageRequest, Ids(id): Ids<SeriesId>) -> Reply {
    if !request.answers().sure {
        let question = text!(
            "Delete this series? Its games stay, as ordinary games.",
            "この番碁を削除しますか？対局は、通常の対局として残ります。"
        );
        return ask_first(&request, question, text!("Delete it", "削除する"));
    }
    request.write(async |tx| series::delete(tx, id).await).await?;
    go_to(path::SERIES.saved())
}
