//! Who gets a certificate, and what it says.

use jiff::civil::Date;

use crate::http::display::tournament::Overview;
use crate::http::display::words;
use crate::http::web::certificate::{Certificate, date};
use crate::text::{Language, Text, text};
use crate::tournament::Standing;

pub fn for_places(overview: &Overview, last_place: usize) -> Vec<Certificate> {
    let sides = overview.sides();
    let certificate = |standing: &Standing| {
        let place = standing.honoured_place().filter(|&place| place <= last_place)?;
        let honour =
            format!("{} {}", sides.class_name(&standing.entrant), words::place(overview.language(), place, true));
        Some(for_a_result(overview, sides, standing, honour))
    };
    sides.standings.iter().filter_map(certificate).collect()
}

/// For the players of teams who won in every round that their team played.
pub fn for_the_unbeaten(overview: &Overview) -> Vec<Certificate> {
    let Some(teams) = &overview.teams else { return Vec::new() };
    let certificate = |standing: &Standing| {
        let team = teams.team(standing.entrant)?;
        let matches = overview.sides().standings.iter().find(|own| own.entrant == team)?.games();
        let is_unbeaten = standing.may_be_honoured && matches > 0 && standing.wins >= matches && standing.losses == 0;
        let honour = text!("Unbeaten", "全勝賞").say(overview.language());
        is_unbeaten.then(|| {
            for_a_result(overview, overview, standing, format!("{} {honour}", overview.class_name(&standing.entrant)))
        })
    };
    overview.standings.iter().filter_map(certificate).collect()
}

pub fn for_ranks(overview: &Overview) -> Vec<Certificate> {
    let language = overview.language();
    let certificate = |standing: &Standing| {
        let honour = overview.event.rank_earned(standing)?.label(language);
        let ending = text!("has earned this rank", "優れた成績を|収められました|よって頭書の段級位を|認定します");
        Some(Certificate {
            title: text!("Certificate of rank", "認定状").say(language),
            honour,
            name: overview.name(&standing.entrant).to_owned(),
            citation: citation(overview, "あなたは", &ending),
            day: date(language, days(overview)[1]),
        })
    };
    overview.standings.iter().filter_map(certificate).collect()
}

fn for_a_result(overview: &Overview, level: &Overview, standing: &Standing, honour: String) -> Certificate {
    let language = overview.language();
    let ending =
        text!("has achieved this result", "頭書の成績を|収められました|よってその栄誉をたたえ|ここにこれを賞します");
    Certificate {
        title: text!("Certificate", "賞状").say(language),
        honour,
        name: level.name(&standing.entrant).to_owned(),
        citation: citation(overview, if level.is_of_teams() { "貴チームは" } else { "あなたは" }, &ending),
        day: date(language, days(overview)[1]),
    }
}

/// A bar parts the phrases of `ending`.
fn citation(overview: &Overview, addressee: &str, ending: &Text) -> Vec<String> {
    let (language, name) = (overview.language(), &overview.event.tournament.name);
    let [first, last] = days(overview).map(|day| date(language, day));
    let ending = ending.get(language).split('|').map(str::to_owned);
    if language == Language::English {
        let held = if first == last { format!("held on {last}") } else { format!("held from {first} to {last}") };
        return ending.chain([format!("in {name},"), held]).collect();
    }
    let held = if first == last {
        vec![format!("{last}開催の")]
    } else {
        vec![format!("{first}から"), format!("{last}までの")]
    };
    [addressee.to_owned()].into_iter().chain(held).chain([format!("「{name}」において")]).chain(ending).collect()
}

/// Of the first game and the last.
fn days(overview: &Overview) -> [Date; 2] {
    let days = || overview.event.games.iter().map(|game| game.day);
    [days().min(), days().max()].map(|day| day.unwrap_or(overview.context.today()))
}
