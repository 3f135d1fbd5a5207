//! The sheet that shows two members their terms.

use crate::club::chart::TermsView;
use crate::club::handicap::HandicapView;
use crate::club::series::SeriesView;
use crate::club::tournaments::GameDue;
use crate::club::{handicap, teaching, tournaments};
use crate::error::Result;
use crate::http::web::fields::Fields;
use crate::http::web::games::komi_fields;
use crate::http::web::series::series_between;
use crate::ledger::Tx;
use crate::model::MemberRef;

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
    pub address: String,
}

impl Pairing {
    pub async fn new(tx: &mut Tx, fields: &Fields, a: MemberRef, b: MemberRef) -> Result<Self> {
        let due = handicap::between(tx, a.clone(), b.clone(), fields.whole("board")?).await?;
        let mut smaller_board: Option<TermsView> = None;
        for size in [13, 9].into_iter().filter(|&size| size < due.terms.board) {
            if smaller_board.as_ref().unwrap_or(&due.terms).free_stones > 0 {
                smaller_board = Some(handicap::between(tx, a.clone(), b.clone(), Some(size.into())).await?.terms);
            }
        }
        let mut series = None;
        if tx.club.settings.uses_series {
            series =
                series_between(tx, [due.black.id, due.white.id]).await?.into_iter().find(|series| !series.finished);
        }
        let form =
            Fields::of([("stones", due.terms.stones.to_string())].into_iter().chain(komi_fields(Some(due.terms.komi))));
        let address = format!("/?a={}&b={}", due.black.id, due.white.id);
        let mut owed = Vec::new();
        if tx.club.settings.uses_tournaments {
            owed = tournaments::games_due(tx, [due.black.id, due.white.id]).await?;
        }
        let is_teaching = teaching::has_a_teacher(tx, [due.black.id, due.white.id]);
        Ok(Self { is_teaching, form, smaller_board, series, owed, address, due })
    }

    /// All that the terms depend on.
    pub fn about(&self) -> String {
        let (black, white) = (self.due.black.id, self.due.white.id);
        let entries = self.owed.iter().flat_map(|game| game.entrants).map(|entrant| format!(" entrant:{entrant}"));
        format!("member:{black} card:{black} member:{white} card:{white} rules{}", entries.collect::<String>())
    }
}
