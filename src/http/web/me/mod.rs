//! A member's own page, made for a phone.

mod opponents;

use askama::Template;
use serde::{Deserialize, Serialize};

use super::problem::ask_first;
use super::request::{Ids, PageRequest, go_to, show};
use super::{Pages, Reply};
use crate::club::history::HistoryEntry;
use crate::club::me::{self, MeView};
use crate::club::reporting::{self, Confirmation};
use crate::club::room::{self, CheckIn, Presence};
use crate::club::slips::{self, SlipView};
use crate::club::views::{BoardView, GameView, MemberName};
use crate::club::{games, phones};
use crate::error::Result;
use crate::http::display::card::{CardRow, with_ranks};
use crate::http::web::desk::{NewPresence, PresenceForm};
use crate::http::web::prelude::*;
use crate::http::web::sorting;
use crate::ledger::WriteTx;
use crate::model::{MemberId, OwnResult, Reporter, SlipId, SlipStatus, TournamentId};
use crate::points::result::Outcome;
use crate::text::text;

in_the_requests_language!(Me);

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadOwnPage, path::ME, page)
        .get(Permission::ReadOwnPage, path::MY_REVISION, revision)
        .post(Permission::ReportOwnGames, path::MY_PRESENCE, set_presence)
        .post(Permission::ReportOwnGames, path::CONFIRM_MY_SLIP, confirm)
        .post(Permission::ReportOwnGames, path::REJECT_MY_SLIP, reject);
    opponents::add_to(pages);
}

#[derive(Serialize, Deserialize)]
struct JustSent {
    slip: Option<SlipId>,
    /// It was first reported as a game of another event than the member chose.
    other_event: bool,
}

fn show_slip(id: SlipId, other_event: bool) -> Reply {
    go_to(path::ME.showing(&JustSent { slip: Some(id), other_event }))
}

#[derive(Template)]
#[template(path = "me/me.html")]
struct Me {
    request: PageRequest,
    me: MeView,
    slips: Vec<OwnSlip>,
    just_sent: JustSent,
    /// Newest first.
    card: Vec<CardRow>,
}

/// A slip from the side of the member who looks at it.
struct OwnSlip {
    slip: SlipView,
    game: Option<GameView>,
    side: Reporter,
    /// Which of the pair's games of its day it is.
    place: Option<usize>,
}

async fn page(request: PageRequest) -> Reply {
    // A full disk must not keep them from their page.
    let _ = phones::note_contact(&request.app.ledger, request.context()).await;
    let mut tx = request.read().await?;
    let mut me = me::get(&mut tx).await?;
    me.present.sort_by_cached_key(|opponent| sorting::by_name(request.club(), opponent.member.id));
    let mut slips = Vec::new();
    for slip in std::mem::take(&mut me.slips) {
        let game = match slip.game {
            Some(id) => Some(games::get(&mut tx, id).await?),
            None => None,
        };
        let side = if slip.member.id == me.facts.id { Reporter::Member } else { Reporter::Opponent };
        slips.push(OwnSlip { place: slips::place_in_its_day(&mut tx, &slip).await?, slip, game, side });
    }
    let mut card = with_ranks(request.context(), &me.facts, std::mem::take(&mut me.card));
    card.reverse();
    show(&Me { just_sent: request.form()?, request, me, slips, card })
}

impl Me {
    fn opponent_on<'a>(&self, board: &'a BoardView) -> &'a MemberName {
        if board.black.id == self.me.facts.id { &board.white } else { &board.black }
    }

    fn own_color(&self, black: &MemberId) -> String {
        if *black == self.me.facts.id {
            text!("You have Black:", "あなたの黒番").say(self.lang())
        } else {
            text!("You have White:", "あなたの白番").say(self.lang())
        }
    }

    /// Its buttons are then left off, so that the game is not reported twice.
    fn has_a_slip_waiting_with(&self, opponent: &MemberId) -> bool {
        let mut todays = self.slips.iter().filter(|own| self.is_of_today(own));
        todays.any(|own| own.opponent().id == *opponent && own.game.is_none() && own.slip.status.is_open())
    }

    fn is_on_a_board_with(&self, opponent: &MemberId) -> bool {
        self.me.boards.iter().any(|board| self.opponent_on(board).id == *opponent)
    }

    fn is_of_today(&self, own: &OwnSlip) -> bool {
        own.slip.date == self.request.context().today()
    }

    /// Those that are open, and the latest unless it is the member's own from an earlier day.
    fn is_news(&self, own: &OwnSlip) -> bool {
        let is_the_latest = self.slips[0].slip.id == own.slip.id;
        own.slip.status.is_open()
            || self.is_just_sent(own)
            || (is_the_latest && (self.is_of_today(own) || own.side == Reporter::Opponent))
    }

    /// Those that are further down, because the card does not say all about them.
    fn other_slips(&self) -> Vec<&OwnSlip> {
        self.slips.iter().filter(|own| !self.is_news(own) && (own.can_be_questioned() || own.game.is_none())).collect()
    }

    fn is_just_sent(&self, own: &OwnSlip) -> bool {
        self.just_sent.slip == Some(own.slip.id)
    }
}

impl OwnSlip {
    fn opponent(&self) -> &MemberName {
        if self.side == Reporter::Member { &self.slip.opponent } else { &self.slip.member }
    }

    /// As it is recorded, or else as it was reported. `None` for a game with no result.
    fn result(&self) -> Option<OwnResult> {
        let Some(GameView { facts, .. }) = &self.game else { return self.own_report().or(self.opponents_report()) };
        match facts.winner {
            Some(winner) if winner == self.opponent().id => Some(OwnResult::Lost),
            Some(_) => Some(OwnResult::Won),
            None => (facts.outcome == Outcome::Jigo).then_some(OwnResult::Jigo),
        }
    }

    fn terms(&self, request: &PageRequest) -> String {
        match &self.game {
            Some(GameView { facts, .. }) => words::terms(request.language, &facts.stones, &facts.komi, &facts.even),
            None => words::terms(request.language, &self.slip.stones, &self.slip.komi, &self.slip.even),
        }
    }

    fn tournament(&self) -> Option<TournamentId> {
        self.game.as_ref().map_or(self.slip.tournament, |game| game.facts.tournament)
    }

    fn own_report(&self) -> Option<OwnResult> {
        if self.side == Reporter::Member { Some(self.slip.result) } else { self.slip.opponent_result }
    }

    /// What the opponent has said, turned to this member's side.
    fn opponents_report(&self) -> Option<OwnResult> {
        let theirs = if self.side == Reporter::Member { self.slip.opponent_result } else { Some(self.slip.result) };
        theirs.map(OwnResult::for_the_opponent)
    }

    /// It counts on one player's word alone.
    fn can_be_questioned(&self) -> bool {
        self.slip.status == SlipStatus::Confirmed && self.slip.opponent_result.is_none() && !self.slip.desk_has_reported
    }
}

#[derive(Deserialize)]
struct Following {
    /// What this route last answered.
    since: String,
    opponent: Option<MemberId>,
}

/// The club's place in its log. After it comes `touched` if the page that asks has to be drawn again, or `room` if only
/// its list of who has come may have changed.
async fn revision(request: PageRequest) -> Result<String> {
    let latest = request.club().revision.seq;
    let Following { since, opponent } = request.form()?;
    let Ok(since) = since.parse() else { return Ok(format!("{latest} touched")) };
    if since == latest {
        return Ok(latest.to_string());
    }
    let mut tx = request.read().await?;
    Ok(if me::is_touched_since(&mut tx, since, opponent).await? {
        format!("{latest} touched")
    } else if opponent.is_none() && me::has_the_room_changed_since(&mut tx, since).await? {
        format!("{latest} room")
    } else {
        latest.to_string()
    })
}

async fn set_presence(request: PageRequest) -> Reply {
    let PresenceForm { state } = request.form()?;
    let change = async |tx: &mut WriteTx| {
        let own = tx.require_a_member(Permission::ReadOwnPage)?.into();
        match state {
            Some(NewPresence::Gone) => room::check_out(tx, &own).await.map(drop),
            _ => room::check_in(tx, &own, CheckIn { resting: state == Some(NewPresence::Resting) }).await.map(drop),
        }
    };
    request.write(change).await?;
    go_to(path::ME)
}

async fn confirm(request: PageRequest, Ids(id): Ids<SlipId>) -> Reply {
    request.write(async |tx| reporting::confirm(tx, id, Confirmation::default()).await).await?;
    show_slip(id, false)
}

async fn reject(request: PageRequest, Ids(id): Ids<SlipId>) -> Reply {
    if !request.answers().sure {
        let slip = slips::get(&mut request.read().await?, id).await?;
        let is_own = request.caller().actor.member() == Some(slip.member.id);
        let question = if is_own && slip.game.is_none() {
            text!(
                "Drop this report? The game is then not recorded until someone reports it again.",
                "この報告をなかったことにしますか？報告し直すまで、この対局は記録されません。"
            )
        } else {
            text!("Ask the desk to look at this result?", "この結果が違うことを、受付に知らせますか？")
        };
        let name = words::told_apart(request.context(), if is_own { &slip.opponent.id } else { &slip.member.id });
        let time = words::time_if_today(request.context(), &slip.date, &slip.reported_at);
        let which = text!("This is your game with {name}, of {time}.", "{name}さんとの対局（{time}）です。");
        return ask_first(&request, which.then(&question), text!("Yes", "はい"));
    }
    request.write(async |tx| reporting::reject(tx, id).await).await?;
    show_slip(id, false)
}
