//! A member's own page, made for a phone.

mod opponents;

use askama::Template;

use super::members::{CardRow, with_ranks};
use super::problem::ask_first;
use super::visit::{Ids, Visit, go_to, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::history::HistoryEntry;
use crate::club::me::MeView;
use crate::club::reporting::Confirmation;
use crate::club::room::{CheckIn, Presence};
use crate::club::slips::SlipView;
use crate::club::views::{BoardView, GameView, MemberName};
use crate::club::{games, me, reporting, room, slips};
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::{MemberId, OwnResult, Reporter, SlipId, SlipStatus, TournamentId};
use crate::points::result::Outcome;
use crate::text::text;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadOwnPage, "/me", page)
        .get(Permission::ReadOwnPage, "/me/revision", revision)
        .post(Permission::ReportOwnGames, "/me/presence", set_presence)
        .post(Permission::ReportOwnGames, "/me/slips/{id}/confirm", confirm)
        .post(Permission::ReportOwnGames, "/me/slips/{id}/reject", reject);
    opponents::add_to(pages);
}

#[derive(Template)]
#[template(path = "me/me.html")]
struct Me {
    visit: Visit,
    me: MeView,
    slips: Vec<OwnSlip>,
    /// Newest first.
    card: Vec<CardRow>,
}

/// A slip from the side of the member who looks at it.
struct OwnSlip {
    slip: SlipView,
    game: Option<GameView>,
    side: Reporter,
}

async fn page(visit: Visit) -> Reply {
    let mut tx = visit.read().await?;
    let mut me = me::get(&mut tx).await?;
    me.present.sort_by_cached_key(|opponent| visit.by_name(opponent.member.id));
    let mut slips = Vec::new();
    for slip in std::mem::take(&mut me.slips) {
        let game = match slip.game {
            Some(id) => Some(games::get(&mut tx, id).await?),
            None => None,
        };
        let side = if slip.member.id == me.facts.id { Reporter::Member } else { Reporter::Opponent };
        slips.push(OwnSlip { slip, game, side });
    }
    let mut card = with_ranks(&visit, &me.facts, std::mem::take(&mut me.card));
    card.reverse();
    show(&Me { visit, me, slips, card })
}

impl Me {
    fn opponent_on<'a>(&self, board: &'a BoardView) -> &'a MemberName {
        if board.black.id == self.me.facts.id { &board.white } else { &board.black }
    }

    fn own_color(&self, black: &MemberId) -> &'static str {
        if *black == self.me.facts.id {
            self.visit.t("You have Black:", "あなたの黒番")
        } else {
            self.visit.t("You have White:", "あなたの白番")
        }
    }

    /// Its buttons are then left off, so that the game is not reported twice.
    fn has_a_slip_waiting_with(&self, opponent: &MemberId) -> bool {
        self.slips.iter().any(|own| own.opponent().id == *opponent && own.game.is_none() && own.slip.status.is_open())
    }

    fn is_on_a_board_with(&self, opponent: &MemberId) -> bool {
        self.me.boards.iter().any(|board| self.opponent_on(board).id == *opponent)
    }

    /// Those that are open, and the latest. The others are further down.
    fn is_news(&self, own: &OwnSlip) -> bool {
        own.slip.status.is_open() || self.is_just_sent(own) || self.slips[0].slip.id == own.slip.id
    }

    fn is_just_sent(&self, own: &OwnSlip) -> bool {
        self.visit.fields.is("slip", &own.slip.id.to_string())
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

    fn terms(&self, visit: &Visit) -> String {
        match &self.game {
            Some(GameView { facts, .. }) => visit.terms(&facts.stones, &facts.komi),
            None => visit.terms(&self.slip.stones, &self.slip.komi),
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

/// The club's place in its log, with `touched` after it if the page that asks has to be drawn again.
async fn revision(visit: Visit) -> Result<String> {
    let latest = visit.club().revision.seq;
    let is_touched = match visit.fields.get("since").parse() {
        Ok(since) if since == latest => false,
        Ok(since) => me::is_touched_since(&mut visit.read().await?, since, visit.fields.id("opponent")?).await?,
        Err(_) => true,
    };
    Ok(if is_touched { format!("{latest} touched") } else { latest.to_string() })
}

async fn set_presence(visit: Visit) -> Reply {
    let change = async |tx: &mut WriteTx| {
        let own = tx.require_a_member(Permission::ReadOwnPage)?.into();
        match visit.fields.get("state") {
            "gone" => room::check_out(tx, &own).await.map(drop),
            state => room::check_in(tx, &own, CheckIn { resting: state == "resting" }).await.map(drop),
        }
    };
    visit.write(change).await?;
    go_to("/me")
}

async fn confirm(visit: Visit, Ids(id): Ids<SlipId>) -> Reply {
    visit.write(async |tx| reporting::confirm(tx, id, Confirmation::default()).await).await?;
    go_to(format!("/me?slip={id}"))
}

async fn reject(visit: Visit, Ids(id): Ids<SlipId>) -> Reply {
    if !visit.is_sure() {
        let slip = slips::get(&mut visit.read().await?, id).await?;
        let question = match slip.game {
            Some(_) => text!("Ask the desk to look at this result?", "この結果が違うことを、受付に知らせますか？"),
            None => text!(
                "Drop this report? The game is then not recorded until someone reports it again.",
                "この報告をなかったことにしますか？報告し直すまで、この対局は記録されません。"
            ),
        };
        return ask_first(&visit, question, text!("Yes", "はい"));
    }
    visit.write(async |tx| reporting::reject(tx, id).await).await?;
    go_to(format!("/me?slip={id}"))
}
