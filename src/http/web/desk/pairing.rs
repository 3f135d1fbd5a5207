//! The sheet that shows two members their terms.

use super::DeskQuery;
use crate::club::chart::TermsView;
use crate::club::handicap::{self, HandicapView};
use crate::club::tournaments::{self, GameDue};
use crate::club::{games, teaching};
use crate::error::{Faults, Result};
use crate::handicap::{Board, Terms};
use crate::http::web::address::Address;
use crate::http::web::games::{ShownTerms, TypedTerms};
use crate::http::web::series::series_between;
use crate::input::{Fields, field};
use crate::ledger::{Context, Tx};
use crate::limits;
use crate::model::{Feature, MemberId, PRESENT, SeriesId, TournamentId};
use crate::points::card::NotCounted;
use crate::text::{Text, label, text};

pub struct Pairing {
    /// Of the game that the sheet is for.
    pub due: HandicapView,
    pub occasion: Occasion,
    /// Empty unless the two have a game to play in a tournament or a series.
    pub choices: Vec<Choice>,
    is_teaching: bool,
    /// The terms, as the form starts out.
    pub form: Fields,
    /// Proposed when the terms pass nine stones.
    pub smaller_board: Option<TermsView>,
    /// The games that the two owe each other in tournaments.
    pub owed: Vec<GameDue>,
    /// The sheet's address, to which a board's size can be added.
    pub address: Address,
}

/// What a game is played for.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Ordinary,
    Tournament(TournamentId),
    Series(SeriesId),
}

pub struct Choice {
    pub occasion: Occasion,
    pub label: String,
    pub address: Address,
}

impl Occasion {
    fn address(self, [a, b]: [MemberId; 2]) -> Address {
        let sheet = DeskQuery { a: Some(a), b: Some(b), ..DeskQuery::default() };
        match self {
            Self::Ordinary => DeskQuery { ordinary: true, ..sheet },
            Self::Tournament(id) => DeskQuery { tournament: Some(id), ..sheet },
            Self::Series(id) => DeskQuery { series: Some(id), ..sheet },
        }
        .address()
    }

    fn is_asked_for(self, query: &DeskQuery) -> bool {
        match self {
            Self::Ordinary => query.ordinary,
            Self::Tournament(id) => query.tournament == Some(id),
            Self::Series(id) => query.series == Some(id),
        }
    }
}

impl Pairing {
    /// A game that the two owe in a tournament comes first, unless the address says otherwise.
    pub async fn new(tx: &mut Tx, [a, b]: [MemberId; 2], query: &DeskQuery) -> Result<Self> {
        let mut due = handicap::between(tx, a.into(), b.into(), query.board).await?;
        let pair = [due.black.id, due.white.id];
        let mut owed = Vec::new();
        if tx.club.settings.uses(Feature::Tournaments) {
            owed = tournaments::games_due(tx, pair).await?;
        }
        let mut choices = choices(tx, pair, &owed).await?;
        let chosen = choices.iter().find(|choice| choice.occasion.is_asked_for(query)).unwrap_or(&choices[0]);
        let (occasion, mut smaller_board) = (chosen.occasion, None);
        if let Some(game) = owed.iter().find(|game| occasion == Occasion::Tournament(game.tournament)) {
            due = in_a_tournament(tx, due, game);
        } else if let Occasion::Series(id) = occasion {
            let ((black, terms), size) = (games::terms_in_series(tx, id, pair).await?, due.terms.board.into());
            due = HandicapView { text: chosen.label.clone(), ..on_other_terms(tx, due, black, &terms, size) };
        } else {
            smaller_board = one_that_is_small_enough(tx, &due).await?;
        }
        if choices.len() == 1 {
            choices.clear();
        }
        Ok(Self {
            is_teaching: teaching::has_a_teacher(tx, pair, PRESENT),
            form: Fields::showing(&ShownTerms::new(Some(due.terms.stones), Some(due.terms.komi))),
            address: occasion.address(pair),
            due,
            occasion,
            choices,
            smaller_board,
            owed,
        })
    }

    pub fn with_typed_terms(
        self,
        context: &Context,
        black: Option<MemberId>,
        (stones, komi): (i64, f64),
    ) -> Result<Self> {
        let mut faults = Faults::default();
        let stones = faults.check(field!(TypedTerms.stones), Some(stones), limits::stones);
        let komi = faults.check(field!(TypedTerms.komi), Some(komi), limits::komi);
        let ((stones, komi), due) = (faults.finish_with(stones.zip(komi))?, &self.due);
        let (black, size) = (black.unwrap_or(due.black.id), due.terms.board.into());
        if (stones, komi, black) == (due.terms.stones, due.terms.komi, due.black.id) {
            return Ok(self);
        }
        let summary = &due.terms.summary;
        let text = text!("Changed by hand. The table gives: {summary}.", "手合を変えています（規定は{summary}）。")
            .say(context.language());
        let due = on_other_terms(context, self.due, black, &Terms::of_a_game(stones, komi), size);
        Ok(Self { due: HandicapView { text, ..due }, ..self })
    }

    /// Why the game moves no points, friendly or not.
    pub fn why_it_will_not_count(&self, context: &Context) -> Option<Text> {
        let size = self.due.terms.board;
        if self.is_teaching {
            Some(NotCounted::Teaching.reason())
        } else if self.owed.iter().any(|game| self.occasion == Occasion::Tournament(game.tournament) && !game.rated) {
            Some(text!("This tournament's games move no points.", "この大会の対局では、持ち点は動きません。"))
        } else {
            let reason =
                text!("A game on {size}×{size} moves no points.", "{size}路盤の対局では、持ち点は動きません。");
            (!context.rules().rated_boards.contains(&i64::from(size))).then_some(reason)
        }
    }

    /// All that the terms depend on, and the pair's reports.
    pub fn about(&self) -> String {
        let (black, white) = (self.due.black.id, self.due.white.id);
        let entries = self.owed.iter().flat_map(|game| game.entrants).map(|entrant| format!(" entrant:{entrant}"));
        let players = [black, white].map(|id| format!("member:{id} card:{id} attendance:{id} "));
        format!("{}rules{}", players.concat(), entries.collect::<String>())
    }
}

async fn choices(tx: &mut Tx, pair: [MemberId; 2], owed: &[GameDue]) -> Result<Vec<Choice>> {
    let choice = |occasion: Occasion, label| Choice { occasion, label, address: occasion.address(pair) };
    let mut choices =
        Vec::from_iter(owed.iter().map(|game| choice(Occasion::Tournament(game.tournament), game.name.clone())));
    choices.push(choice(Occasion::Ordinary, label::ORDINARY_GAME.say(tx.language())));
    if tx.club.settings.uses(Feature::Series) {
        for series in series_between(tx, pair).await?.iter().filter(|series| !series.finished) {
            let label = text!("Game {} of their series", "番碁の第{}局", series.games_played + 1);
            choices.push(choice(Occasion::Series(series.id), label.say(tx.language())));
        }
    }
    Ok(choices)
}

async fn one_that_is_small_enough(tx: &mut Tx, due: &HandicapView) -> Result<Option<TermsView>> {
    let mut smaller: Option<TermsView> = None;
    for size in [13, 9].into_iter().filter(|&size| size < due.terms.board) {
        if smaller.as_ref().unwrap_or(&due.terms).free_stones > 0 {
            smaller =
                Some(handicap::between(tx, due.black.id.into(), due.white.id.into(), Some(size.into())).await?.terms);
        }
    }
    Ok(smaller)
}

/// The same two, on the terms of the game that they owe.
pub fn in_a_tournament(context: &Context, due: HandicapView, game: &GameDue) -> HandicapView {
    let name = &game.name;
    let text = text!("These are the terms of {name}.", "「{name}」の手合です。").say(context.language());
    HandicapView { text, ..on_other_terms(context, due, game.black.id, &game.terms, game.board) }
}

fn on_other_terms(context: &Context, mut due: HandicapView, black: MemberId, terms: &Terms, size: i64) -> HandicapView {
    if due.black.id != black {
        std::mem::swap(&mut due.black, &mut due.white);
    }
    let terms = TermsView::new(terms, Board::try_from(size).unwrap_or_default(), context.language());
    HandicapView { terms, place_in_cycle: None, ..due }
}
