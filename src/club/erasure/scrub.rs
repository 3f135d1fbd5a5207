//! What each stored type may say of a person, and how that is taken out.

use super::eraser::Eraser;
use crate::club::adjustments::AdjustmentView;
use crate::club::erasure::ErasureReport;
use crate::club::groups::GroupView;
use crate::club::imports::{Change, ImportReport, ImportSummary, RowView, UndoReport};
use crate::club::merges::MergeReport;
use crate::club::payments::FeesView;
use crate::club::references::REDACTED;
use crate::club::room::{ApartView, RoomView};
use crate::club::series::SeriesView;
use crate::club::shifts::ShiftView;
use crate::club::slips::SlipView;
use crate::club::tournaments::{EntrantView, RoundView, TournamentView};
use crate::club::views::{
    BoardView, GameView, LoggedGame, LoggedMember, MemberName, MemberView, PrivateMember, PublicMember,
};
use crate::model::{Details, Federation, Game, Group, Member, MemberId};
use crate::tournament::{Entrant, Tournament};

pub trait Scrub {
    fn scrub(&mut self, eraser: &Eraser);
}

/// Free text.
impl Scrub for String {
    fn scrub(&mut self, eraser: &Eraser) {
        eraser.redact(self);
    }
}

impl<T: Scrub> Scrub for Option<T> {
    fn scrub(&mut self, eraser: &Eraser) {
        if let Some(value) = self {
            value.scrub(eraser);
        }
    }
}

impl<T: Scrub> Scrub for Vec<T> {
    fn scrub(&mut self, eraser: &Eraser) {
        for item in self {
            item.scrub(eraser);
        }
    }
}

/// A child's details may name a parent.
impl Scrub for Details {
    fn scrub(&mut self, eraser: &Eraser) {
        for value in self.values_mut() {
            value.scrub(eraser);
        }
    }
}

/// A class may be called after its teacher.
impl Scrub for Group {
    fn scrub(&mut self, eraser: &Eraser) {
        self.name.scrub(eraser);
    }
}

impl Scrub for GroupView {
    fn scrub(&mut self, eraser: &Eraser) {
        self.group.scrub(eraser);
    }
}

impl Scrub for FeesView {
    fn scrub(&mut self, eraser: &Eraser) {
        self.paid.scrub(eraser);
    }
}

impl Scrub for MemberName {
    fn scrub(&mut self, eraser: &Eraser) {
        eraser.rename(self.id, &mut self.name);
    }
}

impl Scrub for Member {
    fn scrub(&mut self, eraser: &Eraser) {
        if eraser.is(self.id) {
            eraser.rename(self.id, &mut self.name);
            self.reading = None;
            self.note = None;
            self.aliases.clear();
            self.federation = Federation::default();
            self.details.clear();
            self.dues_paid.clear();
            self.set_number(None);
        }
        self.details.scrub(eraser);
        self.group_names.scrub(eraser);
        self.note.scrub(eraser);
    }
}

fn scrub_member(facts: &mut PublicMember, private: &mut PrivateMember, eraser: &Eraser) {
    if eraser.is(facts.id) {
        eraser.rename(facts.id, &mut facts.name);
        facts.reading = None;
        facts.number = None;
        *private = PrivateMember::default();
    }
    facts.groups.scrub(eraser);
    private.note.scrub(eraser);
}

impl Scrub for MemberView {
    fn scrub(&mut self, eraser: &Eraser) {
        scrub_member(&mut self.facts, self.private.get_or_insert_default(), eraser);
        if let Some(for_the_desk) = &mut self.for_the_desk {
            if eraser.is(self.facts.id) {
                *for_the_desk = Default::default();
            }
            for_the_desk.details.scrub(eraser);
        }
    }
}

impl Scrub for LoggedMember {
    fn scrub(&mut self, eraser: &Eraser) {
        scrub_member(&mut self.facts, &mut self.private, eraser);
        if eraser.is(self.facts.id) {
            self.detail_labels.clear();
            self.dues_paid.clear();
        }
    }
}

impl Scrub for ErasureReport {
    fn scrub(&mut self, eraser: &Eraser) {
        self.member.scrub(eraser);
    }
}

impl Scrub for MergeReport {
    fn scrub(&mut self, eraser: &Eraser) {
        self.into.scrub(eraser);
        self.merged.scrub(eraser);
    }
}

/// The note on one of the person's own games goes whole.
fn scrub_note_of_game(note: &mut Option<String>, players: [MemberId; 2], eraser: &Eraser) {
    note.take_if(|_| players.into_iter().any(|player| eraser.is(player)));
    note.scrub(eraser);
}

impl Scrub for Game {
    fn scrub(&mut self, eraser: &Eraser) {
        let players = self.players();
        scrub_note_of_game(&mut self.note, players, eraser);
        self.event.scrub(eraser);
    }
}

impl Scrub for LoggedGame {
    fn scrub(&mut self, eraser: &Eraser) {
        scrub_note_of_game(&mut self.private.note, self.players, eraser);
        self.facts.event.scrub(eraser);
    }
}

impl Scrub for GameView {
    fn scrub(&mut self, eraser: &Eraser) {
        if let Some(private) = &mut self.private {
            scrub_note_of_game(&mut private.note, self.players.each_ref().map(|player| player.id), eraser);
        }
        self.facts.event.scrub(eraser);
        for player in &mut self.players {
            eraser.rename(player.id, &mut player.name);
        }
    }
}

impl Scrub for AdjustmentView {
    fn scrub(&mut self, eraser: &Eraser) {
        if eraser.is(self.member) {
            self.reason = REDACTED.to_owned();
        }
        self.reason.scrub(eraser);
    }
}

impl Scrub for ShiftView {
    fn scrub(&mut self, eraser: &Eraser) {
        self.reason.scrub(eraser);
    }
}

impl Scrub for BoardView {
    fn scrub(&mut self, eraser: &Eraser) {
        self.black.scrub(eraser);
        self.white.scrub(eraser);
    }
}

impl Scrub for ApartView {
    fn scrub(&mut self, eraser: &Eraser) {
        self.a.scrub(eraser);
        self.b.scrub(eraser);
    }
}

impl Scrub for SlipView {
    fn scrub(&mut self, eraser: &Eraser) {
        self.member.scrub(eraser);
        self.opponent.scrub(eraser);
    }
}

impl Scrub for RoomView {
    fn scrub(&mut self, eraser: &Eraser) {
        for attendee in &mut self.present {
            attendee.member.scrub(eraser);
        }
        for board in &mut self.boards {
            board.scrub(eraser);
        }
        for pair in &mut self.suggestions {
            pair.a.scrub(eraser);
            pair.b.scrub(eraser);
        }
    }
}

impl Scrub for SeriesView {
    fn scrub(&mut self, eraser: &Eraser) {
        self.a.scrub(eraser);
        self.b.scrub(eraser);
        if let Some(next) = &mut self.next {
            next.black.scrub(eraser);
            next.white.scrub(eraser);
        }
        if let Some(claim) = &mut self.promotion_claim {
            claim.member.scrub(eraser);
        }
    }
}

impl Scrub for Tournament {
    fn scrub(&mut self, eraser: &Eraser) {
        self.name.scrub(eraser);
        for band in &mut self.settings.classes {
            band.name.scrub(eraser);
        }
    }
}

impl Scrub for TournamentView {
    fn scrub(&mut self, eraser: &Eraser) {
        self.name.scrub(eraser);
        for band in &mut self.settings.classes {
            band.name.scrub(eraser);
        }
    }
}

impl Scrub for Entrant {
    fn scrub(&mut self, eraser: &Eraser) {
        for label in [&mut self.class, &mut self.team, &mut self.club] {
            label.scrub(eraser);
        }
    }
}

impl Scrub for EntrantView {
    fn scrub(&mut self, eraser: &Eraser) {
        self.club.take_if(|_| eraser.is(self.member.id));
        self.member.scrub(eraser);
        for label in [&mut self.class, &mut self.team, &mut self.club] {
            label.scrub(eraser);
        }
    }
}

impl Scrub for RoundView {
    fn scrub(&mut self, eraser: &Eraser) {
        for bye in &mut self.byes {
            bye.scrub(eraser);
        }
        for pairing in &mut self.pairings {
            pairing.class.scrub(eraser);
            pairing.black.scrub(eraser);
            pairing.white.scrub(eraser);
        }
    }
}

impl Scrub for RowView {
    fn scrub(&mut self, eraser: &Eraser) {
        // Its players are in the file's words, which may be a card number or a slip of the pen.
        self.summary = None;
        self.message.scrub(eraser);
        self.file.scrub(eraser);
        for candidate in self.candidates.iter_mut().filter(|candidate| eraser.is(candidate.id)) {
            eraser.rename(candidate.id, &mut candidate.name);
            candidate.number = None;
        }
    }
}

impl Scrub for ImportSummary {
    fn scrub(&mut self, eraser: &Eraser) {
        self.source.scrub(eraser);
        for warning in &mut self.warnings {
            warning.message.scrub(eraser);
        }
        for column in &mut self.columns {
            column.heading.scrub(eraser);
        }
        for not_taken in &mut self.points_not_taken {
            not_taken.member.scrub(eraser);
        }
    }
}

impl Scrub for ImportReport {
    fn scrub(&mut self, eraser: &Eraser) {
        self.summary.scrub(eraser);
        for row in &mut self.rows {
            row.scrub(eraser);
        }
    }
}

impl Scrub for UndoReport {
    fn scrub(&mut self, eraser: &Eraser) {
        self.import.scrub(eraser);
    }
}

impl Scrub for Change {
    fn scrub(&mut self, eraser: &Eraser) {
        match self {
            Self::Game { was, became, .. } => {
                was.scrub(eraser);
                became.scrub(eraser);
            }
            Self::Adjustment(_) => {}
            Self::Member { was, became, .. } => {
                was.scrub(eraser);
                became.scrub(eraser);
            }
        }
    }
}
