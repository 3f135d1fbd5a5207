//! Making a tournament, from a kind that people know.

use serde::Deserialize;

use super::{Who, those_meant};
use crate::access::Permission;
use crate::club::tournaments::{self, TournamentDraft};
use crate::http::web::posted::required;
use crate::http::web::request::{PageRequest, go_to};
use crate::http::web::{Pages, Reply, path};
use crate::input::{Input, field};
use crate::ledger::WriteTx;
use crate::tournament::{Format, PromotionRow, Settings};

/// The system of a stone for each rank.
const BY_RANK: &str = "amateur";

pub fn add_to(pages: &mut Pages) {
    pages.post(Permission::HoldTournaments, path::TOURNAMENTS, create);
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    /// 月例会.
    Monthly,
    League,
    Teams,
    /// 認定大会.
    Grading,
    Knockout,
    Match,
    Season,
    Mcmahon,
}

#[derive(Deserialize)]
struct NewTournament {
    name: String,
    kind: Kind,
    /// Of a monthly meeting.
    rounds: Option<i64>,
    team_size: Option<i64>,
    team_format: Option<Format>,
    who: Option<Who>,
}

/// Of four games: all won is two ranks up, three is one, and two certify the entered rank.
fn usual_promotions() -> [PromotionRow; 3] {
    [(4, 2), (3, 1), (2, 0)].map(|(wins, up)| PromotionRow { from: None, to: None, wins: Some(wins), place: None, up })
}

async fn create(request: PageRequest) -> Reply {
    let form: NewTournament = request.form()?;
    let mut draft = TournamentDraft { name: Some(form.name), ..TournamentDraft::default() };
    let settings = &mut draft.settings;
    draft.format = Some(match form.kind {
        Kind::Monthly => {
            settings.set(field!(Settings.rounds), Input::of(&form.rounds));
            Format::Swiss
        }
        Kind::Teams => {
            let size = required(field!(NewTournament.team_size), form.team_size)?;
            settings.set(field!(Settings.team_size), Input::of(&size));
            let format = form.team_format.unwrap_or(Format::Swiss);
            settings.set(field!(Settings.rounds), Input::of(&format.is_swiss().then_some(3)));
            format
        }
        Kind::Grading => {
            settings.set(field!(Settings.promotions), Input::of(&usual_promotions()));
            settings.set(field!(Settings.system), Input::of(&BY_RANK));
            settings.set(field!(Settings.rated), Input::Flag(false));
            Format::Swiss
        }
        Kind::Match => {
            settings.set(field!(Settings.rounds), Input::of(&1));
            Format::Match
        }
        Kind::Season => {
            settings.set(field!(Settings.starts_on), Input::of(&request.context().today()));
            Format::Season
        }
        Kind::League => Format::League,
        Kind::Knockout => Format::Knockout,
        Kind::Mcmahon => Format::Mcmahon,
    });
    let create_and_fill = async |tx: &mut WriteTx| {
        let id = tournaments::create(tx, draft).await?.id;
        let members = those_meant(tx, form.who.unwrap_or(Who::Nobody)).await?;
        tournaments::entrants::enter_all(tx, id, &members).await.map(|()| id)
    };
    go_to(path::ENTRANTS.of(request.write(create_and_fill).await?))
}
