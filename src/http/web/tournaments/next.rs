//! Making the next tournament from the last.

use askama::Template;
use serde::Deserialize;

use super::finish::{FinishAnswers, ties_address};
use crate::club::tournaments::next::{self, NextDraft};
use crate::error::{Code, Error};
use crate::formats::cells::pattern;
use crate::http::display::tournament::Overview;
use crate::http::web::posted::required;
use crate::http::web::prelude::*;
use crate::http::web::problem::ask_which;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::input::field;
use crate::model::TournamentId;
use crate::text::text;
use crate::tournament::Format;

in_the_requests_language!(Next);

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::HoldTournaments, path::NEXT_TOURNAMENT, page).post(
        Permission::HoldTournaments,
        path::NEXT_TOURNAMENT,
        create,
    );
}

#[derive(Template)]
#[template(path = "tournaments/next.html")]
struct Next {
    request: PageRequest,
    overview: Overview,
}

async fn page(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let overview = Overview::read(&mut request.read().await?, id).await?;
    show(&Next { request, overview })
}

impl Next {
    /// From the top.
    fn classes(&self) -> Vec<String> {
        let classes = self.overview.event.classes().into_iter().filter_map(|(name, _)| name);
        classes.map(|name| words::class(self.lang(), name)).collect()
    }

    fn name(&self) -> Fields {
        Fields::of([(field!(NextForm.name), counted_on(&self.overview.event.tournament.name))])
    }
}

/// 第3回 is followed by 第4回, and 10月 by 11月. A name with a year in it is left for the organiser at the year's end.
fn counted_on(name: &str) -> String {
    let next = |parts: &regex::Captures<'_>| match (parts[1].parse::<u32>().unwrap_or(0), &parts[2]) {
        (12, "月") if name.contains('年') => parts[0].to_owned(),
        (12, "月") => "1月".to_owned(),
        (number, unit) => format!("{}{unit}", number + 1),
    };
    pattern!("([0-9]{1,4})([回月期])").replace_all(name, next).into_owned()
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum How {
    Same,
    Exchange,
    Knockout,
}

#[derive(Deserialize)]
struct NextForm {
    name: String,
    how: How,
    up: Option<i64>,
    top: Option<i64>,
}

async fn create(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    if request.form::<FinishAnswers>()?.draw_lots {
        return go_to(ties_address(id, true));
    }
    let NextForm { name, how, up, top } = request.form()?;
    let draft = match how {
        How::Same => NextDraft { name, ..NextDraft::default() },
        How::Exchange => NextDraft { name, up: Some(required(field!(NextForm.up), up)?), ..NextDraft::default() },
        How::Knockout => {
            let top = Some(required(field!(NextForm.top), top)?);
            NextDraft { name, top, format: Some(Format::Knockout), ..NextDraft::default() }
        }
    };
    match request.write(async |tx| next::create(tx, id, draft).await).await {
        Err(Error::Refused(refusal)) if refusal.code == Code::PlaceShared => ask_which(
            &request,
            refusal.detail,
            vec![(field!(FinishAnswers.draw_lots), text!("Part them", "順番を決める"))],
        ),
        made => go_to(path::ENTRANTS.of(made?.id)),
    }
}
