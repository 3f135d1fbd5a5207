//! The sheet of a period's awards, and their certificates.

use askama::Template;

use super::request::{PageRequest, show};
use super::{Pages, Reply};
use crate::club::awards::{self, Award, AwardKind, AwardsQuery, USUAL_MIN_GAMES};
use crate::http::display::Span;
use crate::http::web::certificate::{self, Certificate};
use crate::http::web::periods;
use crate::http::web::prelude::*;
use crate::text::text;

in_the_requests_language!(Sheet);

pub fn add_to(pages: &mut Pages) {
    pages.get_heavy(Permission::ReadPrivate, path::AWARDS, sheet).get_heavy(
        Permission::ReadPrivate,
        path::AWARD_CERTIFICATES,
        sheet,
    );
}

#[derive(Template)]
#[template(path = "standings/awards.html")]
struct Sheet {
    request: PageRequest,
    span: Span,
    min_games: i64,
    awards: Vec<Award>,
}

async fn sheet(request: PageRequest) -> Reply {
    let span = periods::read(&request, request.context().this_year().days())?;
    let min_games = request.form::<AwardsQuery>()?.min_games.unwrap_or(USUAL_MIN_GAMES);
    let (mut tx, query) = (request.read().await?, AwardsQuery { min_games: Some(min_games) });
    let awards = awards::list(&mut tx, &request.app.standings, span.query.clone(), &request.form()?, query).await?;
    show(&Sheet { request, span, min_games, awards })
}

impl Sheet {
    fn certificates(&self) -> Vec<Certificate> {
        let (context, language, period) = (self.request.context(), self.lang(), &self.span.title);
        let mut certificates = Vec::new();
        for award in &self.awards {
            for (index, member) in award.members.iter().enumerate() {
                let figure = match award.promotions.get(index) {
                    Some(rise) => rise.to.label(language),
                    None => words::figure_of_an_award(context, award),
                };
                let citation = text!(
                    "has achieved this result|in {period}",
                    "あなたは|{period}において|頭書の成績を|収められました|よってその栄誉をたたえ|ここにこれを賞します"
                );
                certificates.push(Certificate {
                    title: text!("Certificate", "賞状").say(language),
                    honour: format!("{}　{figure}", words::award(&award.award).get(language)),
                    name: member.name.clone(),
                    citation: citation.get(language).split('|').map(str::to_owned).collect(),
                    day: certificate::date(language, context.today()),
                });
            }
        }
        certificates
    }
}
