//! The answers that a change may give. They are saved under idempotency keys, so each is listed with what an erasure
//! does to it, and a use case whose answer is not listed does not compile.

use serde_json::Value;

use super::eraser::Eraser;
use super::{ErasureReport, ROWS_IN_HAND};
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
use crate::error::Result;
use crate::ledger::{Answer, WriteTx};
use crate::model::TournamentId;
use crate::store::receipts::Receipt;

type Scrubber = fn(&Eraser, &Value) -> Option<Value>;

macro_rules! answers {
    (naming_members: [$($personal:ty = $personal_kind:literal,)+], naming_nobody: [$($plain:ty = $plain_kind:literal,)+],) => {
        $(impl Answer for $personal { const KIND: &str = $personal_kind; })+
        $(impl Answer for $plain { const KIND: &str = $plain_kind; })+
        const SCRUBBERS: &[(&str, Scrubber)] = &[$(($personal_kind, Eraser::scrubbed_as::<$personal>)),+];
    };
}

// Release 0.1.0 saved no kind, and its answers are read as the first type that fits. So a type stands before any that
// it contains.
answers! {
    naming_members: [
        MergeReport = "merge",
        MemberView = "member",
        ErasureReport = "erasure",
        GameView = "game",
        AdjustmentView = "adjustment",
        ShiftView = "shift",
        SeriesView = "series",
        RoomView = "room",
        BoardView = "board",
        ApartView = "kept_apart",
        ImportReport = "import",
        UndoReport = "import_undo",
        RowView = "import_row",
        TournamentView = "tournament",
        EntrantView = "entrant",
        RoundView = "round",
        GroupView = "group",
        FeesView = "fees",
        SlipView = "slip",
    ],
    naming_nobody: [
        () = "nothing",
        ClubView = "club",
        RulesView = "rules",
        TokenView = "token",
        TournamentId = "tournament_id",
    ],
}

impl Answer for IssuedToken {
    const KIND: &str = "issued_token";

    /// Without the secret.
    fn to_save(&self) -> String {
        to_json(&self.details)
    }
}

impl Answer for LinkView {
    const KIND: &str = "sign_in_link";

    /// Without the secret.
    fn to_save(&self) -> String {
        to_json(&Self { path: None, ..self.clone() })
    }
}

/// The keys stay in force, so a late retry still does not record twice.
pub async fn scrub(tx: &mut WriteTx, eraser: &Eraser) -> Result<()> {
    let mut after = String::new();
    loop {
        let receipts: Vec<Receipt> = tx.db.page(after, ROWS_IN_HAND).await?;
        let Some(last) = receipts.last() else { return Ok(()) };
        after = last.scope.clone();
        for receipt in receipts {
            if let Some(answer) = scrubbed(&receipt, eraser).filter(|answer| *answer != receipt.answer) {
                tx.db.save_one(&Receipt { answer, ..receipt }).await?;
            }
        }
    }
}

fn scrubbed(receipt: &Receipt, eraser: &Eraser) -> Option<String> {
    let answer = serde_json::from_str(&receipt.answer).ok()?;
    let mut possible = SCRUBBERS.iter().filter(|(kind, _)| receipt.kind.as_deref().is_none_or(|saved| saved == *kind));
    possible.find_map(|(_, scrubber)| scrubber(eraser, &answer)).map(|answer| to_json(&answer))
}
