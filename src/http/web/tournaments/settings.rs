//! A tournament's settings, and its finishing, reopening and deleting.

use askama::Template;
use strum::VariantArray;

use super::Overview;
use crate::access::Permission;
use crate::club::chart::CLUB_SYSTEM;
use crate::club::systems::describe;
use crate::club::tournaments;
use crate::club::tournaments::TournamentDraft;
use crate::error::{Error, Result};
use crate::formats::cells;
use crate::handicap::System;
use crate::http::web::fields::{Fields, ticked};
use crate::http::web::problem::ask_first;
use crate::http::web::visit::{Ids, Visit, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::model::TournamentId;
use crate::text::{excerpt, or_blank, text};
use crate::tournament::{Band, Format, Impasse, Tiebreak};

/// As many as there are that differ in kind.
const TIEBREAK_FIELDS: [&str; 5] = ["order1", "order2", "order3", "order4", "order5"];

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::RunTournaments, "/tournaments/{id}/settings", page)
        .post(Permission::RunTournaments, "/tournaments/{id}/settings", change)
        .post(Permission::HoldTournaments, "/tournaments/{id}/finish", finish)
        .post(Permission::HoldTournaments, "/tournaments/{id}/reopen", reopen)
        .post(Permission::HoldTournaments, "/tournaments/{id}/delete", delete);
}

#[derive(Template)]
#[template(path = "tournaments/settings.html")]
struct SettingsPage {
    visit: Visit,
    overview: Overview,
    form: Fields,
}

async fn page(visit: Visit, Ids(id): Ids<TournamentId>) -> Reply {
    let overview = Overview::read(&mut visit.read().await?, id).await?;
    show(&SettingsPage { form: form_of(&visit, &overview), visit, overview })
}

fn form_of(visit: &Visit, Overview { event, .. }: &Overview) -> Fields {
    let (format, settings) = (event.format(), event.settings());
    let band = |band: &Band| {
        let from = band
            .from_rank
            .map(|rank| visit.rank(&rank))
            .into_iter()
            .chain(band.from_points.map(|points| points.to_string()));
        [band.name.clone()].into_iter().chain(from).collect::<Vec<_>>().join(", ")
    };
    let fields = [
        ("name", event.tournament.name.clone()),
        ("format", format.to_string()),
        ("rounds", or_blank(settings.rounds(format))),
        ("games_per_pair", or_blank(settings.games_per_pair(format))),
        ("starts_on", or_blank(settings.starts_on)),
        ("ends_on", or_blank(settings.ends_on)),
        ("min_games", or_blank(settings.min_games)),
        ("third_place", ticked(settings.third_place)),
        ("classes", settings.classes.iter().map(band).collect::<Vec<_>>().join("\n")),
        ("jigo", or_blank(settings.jigo)),
        ("system", or_blank(settings.system.as_ref())),
        ("board", settings.board().to_string()),
        ("max_stones", or_blank(settings.max_stones(format))),
        ("komi", settings.komi().to_string()),
        ("points", settings.points.to_string()),
        ("unrated", ticked(settings.is_unrated)),
        ("prizes", settings.prizes.iter().map(i64::to_string).collect::<Vec<_>>().join(", ")),
        ("bar", settings.bar().to_string()),
        ("floor", settings.floor().to_string()),
        ("no_handicap_from", settings.no_handicap_from().to_string()),
        ("handicap_less", settings.handicap_less().to_string()),
        ("country", or_blank(settings.country.as_ref())),
        ("city", or_blank(settings.city.as_ref())),
        ("thinking_minutes", or_blank(settings.thinking_minutes)),
    ];
    let order =
        TIEBREAK_FIELDS.into_iter().zip(settings.tiebreaks(format).into_iter().map(|tiebreak| tiebreak.to_string()));
    Fields::of(fields.into_iter().chain(order))
}

impl SettingsPage {
    fn formats(&self) -> Vec<(String, &'static str)> {
        Format::VARIANTS.iter().map(|format| (format.to_string(), self.visit.format(format))).collect()
    }

    fn systems(&self) -> Vec<(String, String)> {
        let names = [CLUB_SYSTEM].into_iter().chain(System::presets().map(|(name, _)| name));
        let offered = names.filter(|&name| !self.overview.is(Format::Mcmahon) || [CLUB_SYSTEM, "even"].contains(&name));
        let option = |name: &str| match name {
            CLUB_SYSTEM if self.overview.is(Format::Mcmahon) => {
                (String::new(), self.visit.t("By the scores", "勝点の差による").to_owned())
            }
            CLUB_SYSTEM => (String::new(), self.visit.say(&describe(name)).to_owned()),
            _ => (name.to_owned(), self.visit.say(&describe(name)).to_owned()),
        };
        offered.map(option).collect()
    }

    fn tiebreaks(&self) -> Vec<(String, &'static str)> {
        let named = Tiebreak::VARIANTS.iter().map(|tiebreak| (tiebreak.to_string(), self.visit.tiebreak(tiebreak)));
        [(String::new(), "—")].into_iter().chain(named).collect()
    }
}

/// Only what was changed is sent on, so that what was a default follows a change of format.
async fn change(visit: Visit, Ids(id): Ids<TournamentId>) -> Reply {
    let (fields, was) = (&visit.fields, form_of(&visit, &Overview::read(&mut visit.read().await?, id).await?));
    let changed = |name: &str| fields.all(name).next().is_some_and(|value| value != was.get(name));
    let text = |name| changed(name).then(|| fields.text(name));
    let whole = |name| changed(name).then(|| fields.whole(name)).transpose();
    let mut order = Vec::new();
    for name in TIEBREAK_FIELDS {
        order.extend(fields.choice::<Tiebreak>(name)?);
    }
    let draft = TournamentDraft {
        name: Some(fields.get("name").to_owned()),
        format: fields.choice("format")?,
        rounds: whole("rounds")?,
        games_per_pair: whole("games_per_pair")?,
        starts_on: text("starts_on"),
        ends_on: text("ends_on"),
        min_games: whole("min_games")?,
        third_place: Some(fields.has("third_place")),
        classes: changed("classes")
            .then(|| fields.get("classes").lines().filter(|line| !line.trim().is_empty()).map(band).collect())
            .transpose()?,
        tiebreaks: TIEBREAK_FIELDS.into_iter().any(changed).then_some(Some(order)),
        jigo: changed("jigo").then(|| fields.choice("jigo")).transpose()?,
        system: text("system"),
        board: whole("board")?,
        max_stones: whole("max_stones")?,
        komi: changed("komi").then(|| fields.decimal("komi")).transpose()?,
        points: fields.choice("points")?,
        rated: Some(!fields.has("unrated")),
        prizes: changed("prizes").then(|| fields.wholes("prizes")).transpose()?,
        bar: text("bar"),
        floor: text("floor"),
        no_handicap_from: text("no_handicap_from"),
        handicap_less: whole("handicap_less")?,
        country: text("country"),
        city: text("city"),
        thinking_minutes: whole("thinking_minutes")?,
    };
    visit.write(async |tx| tournaments::change(tx, id, draft).await).await?;
    go_to(format!("/tournaments/{id}/settings?saved=1"))
}

/// As in `A, 初段` or `B, 150`.
fn band(line: &str) -> Result<Band> {
    let mut parts = line.split([',', '，', '、']).map(str::trim);
    let mut band = Band { name: parts.next().unwrap_or_default().to_owned(), from_rank: None, from_points: None };
    for part in parts.filter(|part| !part.is_empty()) {
        match (cells::whole_number(part.trim_end_matches('点')), part.parse()) {
            (Some(points), _) => band.from_points = Some(points.into()),
            (None, Ok(rank)) => band.from_rank = Some(rank),
            (None, Err(_)) => {
                let part = excerpt(part);
                let message =
                    text!("\"{part}\" is neither a rank nor points.", "「{part}」を段級位や持ち点として読めません。");
                return Err(Error::invalid("classes", message));
            }
        }
    }
    Ok(band)
}

async fn finish(visit: Visit, Ids(id): Ids<TournamentId>) -> Reply {
    if !visit.is_sure() {
        let event = tournaments::read(&mut visit.read().await?, id).await?;
        let mut question =
            text!("Finish the tournament, and fix its standings?", "大会を終了して、順位を確定しますか？");
        let open = event.pairings.iter().filter(|pairing| pairing.is_open()).count();
        if open > 0 {
            question = question.then(&text!(
                "Games that have no result, and will be 0 for both: {open}.",
                "結果のない対局が{open}局あり、どちらも0点になります。"
            ));
        }
        if !event.is_in_its_last_round() && matches!(event.impasse(), None | Some(Impasse::ResultsMissing(_))) {
            question = question.then(&text!(
                "It has not been played to its end, so the places will be as they stand now.",
                "まだ最後まで打ち終わっていません。途中の成績で順位が決まります。"
            ));
        }
        if !event.settings().prizes.is_empty() {
            question = question.then(&text!("The prizes are added to the cards.", "入賞者の持ち点に加点します。"));
        }
        return ask_first(&visit, question, text!("Yes, finish it", "大会を終了する"));
    }
    visit.write(async |tx| tournaments::finish(tx, id).await).await?;
    go_to(format!("/tournaments/{id}/standings"))
}

async fn reopen(visit: Visit, Ids(id): Ids<TournamentId>) -> Reply {
    visit.write(async |tx| tournaments::reopen(tx, id).await).await?;
    go_to(format!("/tournaments/{id}"))
}

async fn delete(visit: Visit, Ids(id): Ids<TournamentId>) -> Reply {
    if !visit.is_sure() {
        let question = text!(
            "Delete this tournament, with its pairings and standings? That cannot be undone. Its games stay on the cards.",
            "この大会を削除しますか？組み合わせと順位は消え、元に戻せません。対局の記録と持ち点は残ります。"
        );
        return ask_first(&visit, question, text!("Yes, delete it", "大会を削除する"));
    }
    visit.write(async |tx| tournaments::delete(tx, id).await).await?;
    go_to("/tournaments")
}
