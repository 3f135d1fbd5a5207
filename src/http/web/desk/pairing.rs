//! The sheet that shows two members their terms.

use super::DeskQuery;
use crate::club::chart::TermsView;
use crate::club::handicap::{self, HandicapView};
use crate::club::series::SeriesView;
use crate::club::teaching;
use crate::club::tournaments::{self, GameDue};
use crate::error::Result;
use crate::http::web::address::Address;
use crate::http::web::games::ShownTerms;
use crate::http::web::series::series_between;
use crate::input::Fields;
use crate::ledger::Tx;
use crate::model::PRESENT;
use crate::model::{Feature, MemberRef};

pub struct Pairing {
    pub due: HandicapView,
    pub is_teaching: bool,
    /// The terms, as the form starts out.
    pub form: Fields,
    /// Proposed when the terms pass nine stones.
    pub smaller_board: Option<TermsView>,
    /// A series that the two are in the middle of.
    pub series: Option<SeriesView>,
    /// The games that the two owe each other in tournaments.
    pub owed: Vec<GameDue>,
    /// The sheet's address, to which a board's size can be added.
    pub address: Address,
}

impl Pairing {
    pub async fn new(tx: &mut Tx, a: MemberRef, b: MemberRef, board: Option<i64>) -> Result<Self> {
        let due = handicap::between(tx, a.clone(), b.clone(), board).await?;
        let mut smaller_board: Option<TermsView> = None;
        for size in [13, 9].into_iter().filter(|&size| size < due.terms.board) {
            if smaller_board.as_ref().unwrap_or(&due.terms).free_stones > 0 {
                smaller_board = Some(handicap::between(tx, a.clone(), b.clone(), Some(size.into())).await?.terms);
            }
        }
        let mut series = None;
        if tx.club.settings.uses(Feature::Series) {
            series =
                series_between(tx, [due.black.id, due.white.id]).await?.into_iter().find(|series| !series.finished);
        }
        let form = Fields::showing(&ShownTerms::new(Some(due.terms.stones), Some(due.terms.komi)));
        let address = DeskQuery { a: Some(due.black.id), b: Some(due.white.id), ..DeskQuery::default() }.address();
        let mut owed = Vec::new();
        if tx.club.settings.uses(Feature::Tournaments) {
            owed = tournaments::games_due(tx, [due.black.id, due.white.id]).await?;
        }
        let is_teaching = teaching::has_a_teacher(tx, [due.black.id, due.white.id], PRESENT);
        Ok(Self { is_teaching, form, smaller_board, series, owed, address, due })
    }

    /// All that the terms depend on.
    pub fn about(&self) -> String {
        let (black, white) = (self.due.black.id, self.due.white.id);
        let entries = self.owed.iter().flat_map(|game| game.entrants).map(|entrant| format!(" entrant:{entrant}"));
        format!("member:{black} card:{black} member:{white} card:{white} rules{}", entries.collect::<String>())
    }
}
