//! The answers that a change may give. They are saved under idempotency keys, so one that has a secret must leave it out.

use crate::club::erasure::ErasureReport;

use crate::club::adjustments::AdjustmentView;
use crate::club::groups::GroupView;
use crate::club::imports::{ImportReport, RowView, UndoReport};
use crate::club::merges::MergeReport;
use crate::club::payments::FeesView;
use crate::club::room::{ApartView, RoomView};
use crate::club::rules::RulesView;
use crate::club::series::SeriesView;
use crate::club::settings::ClubView;
use crate::club::shifts::ShiftView;
use crate::club::sign_in::LinkView;
use crate::club::slips::SlipView;
use crate::club::tokens::{IssuedToken, TokenView};
use crate::club::tournaments::{EntrantView, RoundView, TournamentView};
use crate::club::views::{BoardView, GameView, MemberView};
use crate::digest::to_json;
use crate::ledger::Answer;
use crate::model::TournamentId;

impl Answer for () {}
impl Answer for AdjustmentView {}
impl Answer for ApartView {}
impl Answer for BoardView {}
impl Answer for ClubView {}
impl Answer for EntrantView {}
impl Answer for ErasureReport {}
impl Answer for FeesView {}
impl Answer for GameView {}
impl Answer for GroupView {}
impl Answer for ImportReport {}
impl Answer for MemberView {}
impl Answer for MergeReport {}
impl Answer for RoomView {}
impl Answer for RoundView {}
impl Answer for RowView {}
impl Answer for RulesView {}
impl Answer for SeriesView {}
impl Answer for ShiftView {}
impl Answer for SlipView {}
impl Answer for crate::club::tournaments::team_lists::EnteredTeams {}
impl Answer for crate::club::payments::PaymentView {}
impl Answer for TokenView {}
impl Answer for TournamentId {}
impl Answer for TournamentView {}
impl Answer for UndoReport {}

impl Answer for IssuedToken {
    /// Without the secret.
    fn to_save(&self) -> String {
        to_json(&self.details)
    }
}

impl Answer for LinkView {
    /// Without the secret.
    fn to_save(&self) -> String {
        to_json(&Self { path: None, ..self.clone() })
    }
}
