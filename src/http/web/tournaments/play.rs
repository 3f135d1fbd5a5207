//! The page that a tournament is run from.

use askama::Template;
use serde::{Deserialize, Serialize};

use crate::club::games;
use crate::club::tournaments::rounds::refusal_for;
use crate::club::views::GameView;
use crate::error::Result;
use crate::http::display::tournament::{Overview, Table};
use crate::http::web::address::Address;
use crate::http::web::games::ToSettle;
use crate::http::web::prelude::*;
use crate::http::web::request::{Ids, PageRequest, back_if_it_is_gone, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::input::field;
use crate::ledger::Tx;
use crate::model::{EntrantId, GameId, TournamentId, unordered};
use crate::text::text;
use crate::tournament::{Format, Impasse, Meeting, Pairing, PointsBasis, Tiebreak};

in_the_requests_language!(Play);

pub fn add_to(pages: &mut Pages) {
    pages.get_for_the_desk(Permission::ReadPublic, path::TOURNAMENT, page);
}

/// Like the desk's, its address holds all its state.
#[derive(Default, Serialize, Deserialize)]
struct PlayQuery {
    /// With none it is the last, so that the page moves on when another desk pairs the next.
    round: Option<i64>,
    /// With `b`: the entrants whose sheet is open.
    a: Option<EntrantId>,
    b: Option<EntrantId>,
    /// The result that was just entered or undone.
    game: Option<GameId>,
    /// A tap on a name chooses it for a swap.
    swap: bool,
    /// The name that has been tapped for that.
    first: Option<EntrantId>,
}

/// Where a form that was sent from this page leads: to the round that it showed.
pub fn way_back(request: &PageRequest, id: TournamentId, game: Option<GameId>) -> Address {
    let round = request.form::<PlayQuery>().ok().and_then(|query| query.round);
    path::TOURNAMENT.of(id).showing(&PlayQuery { round, game, ..PlayQuery::default() })
}

#[derive(Template)]
#[template(path = "tournaments/play.html")]
struct Play {
    request: PageRequest,
    overview: Overview,
    impasse: Option<Impasse>,
    /// 0 before the first.
    round: i64,
    sheet: Option<PairSheet>,
    last_result: Option<GameView>,
    to_settle: ToSettle,
    query: PlayQuery,
}

/// All that there is between two entrants.
struct PairSheet {
    pair: [EntrantId; 2],
    /// The game that they owe.
    next: Option<Meeting>,
    /// The table that waits for it, or else one that was cancelled.
    pairing: Option<Pairing>,
    games: Vec<GameView>,
}

async fn page(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let (mut tx, query) = (request.read().await?, request.form::<PlayQuery>()?);
    let overview = Overview::read(&mut tx, id).await?.telling_namesakes_apart();
    if overview.is(Format::Season) {
        return go_to(path::TOURNAMENT_STANDINGS.of(id));
    }
    // A page that stays open must go on when its round is taken back, or its entrant taken out.
    let last = overview.event.rounds_paired();
    let round = query.round.filter(|round| (1..=last).contains(round)).unwrap_or(last);
    let if_entered = |id: Option<EntrantId>| id.filter(|id| overview.event.players.contains_key(id));
    let sheet = match (if_entered(query.a), if_entered(query.b)) {
        (Some(a), Some(b)) if a != b => Some(PairSheet::read(&mut tx, &overview, [a, b]).await?),
        _ => None,
    };
    let last_result = match query.game {
        Some(game) => match games::get(&mut tx, game).await {
            Ok(game) => Some(game),
            Err(error) => return back_if_it_is_gone(error, way_back(&request, id, None)),
        },
        None => None,
    };
    let to_settle = ToSettle::read(&mut tx).await?.in_tournament(id);
    show(&Play { impasse: overview.event.impasse(), overview, round, sheet, last_result, to_settle, query, request })
}

impl PairSheet {
    async fn read(tx: &mut Tx, Overview { event, .. }: &Overview, pair: [EntrantId; 2]) -> Result<Self> {
        let pair = unordered(pair);
        let mut games = Vec::new();
        for game in event.games.iter().filter(|game| unordered(game.players.black_first()) == pair) {
            games.push(games::get(tx, game.id).await?);
        }
        let is_cancelled = |pairing: &&Pairing| pairing.cancelled && pairing.has(pair[0]) && pairing.has(pair[1]);
        let pairing = event.open_pairing(pair).or_else(|| event.pairings.iter().rfind(is_cancelled)).cloned();
        Ok(Self { next: event.owes_a_game(pair).then(|| event.next_meeting(pair)), pairing, games, pair })
    }
}

impl Play {
    fn may_run(&self) -> bool {
        self.overview.may_be_run()
    }

    fn is_swapping(&self) -> bool {
        self.may_run() && self.query.swap
    }

    /// This page, at the round that it was asked for.
    fn address(&self) -> Address {
        let round = Some(self.round).filter(|&round| round != self.overview.event.rounds_paired());
        path::TOURNAMENT.of(self.overview.id()).showing(&PlayQuery { round, ..PlayQuery::default() })
    }

    /// For a form to come back to. Empty for the last.
    fn round_asked_for(&self) -> String {
        self.address().query.get(field!(PlayQuery.round)).to_owned()
    }

    fn sheet_address(&self, one: &EntrantId, other: &EntrantId) -> Address {
        self.address().showing(&PlayQuery { a: Some(*one), b: Some(*other), ..PlayQuery::default() })
    }

    fn swap_address(&self, first: Option<EntrantId>) -> Address {
        self.address().showing(&PlayQuery { swap: true, first, ..PlayQuery::default() })
    }

    fn first_to_swap(&self) -> Option<EntrantId> {
        self.query.first.filter(|id| self.overview.event.players.contains_key(id))
    }

    /// Who is in the tournament and not in this round, as after a late arrival. In a bracket, past its first round, that
    /// is most people.
    fn unseated(&self) -> Vec<EntrantId> {
        let event = &self.overview.event;
        if self.overview.is(Format::Knockout) && self.round > 1 && !self.is_swapping() {
            return Vec::new();
        }
        let seated: std::collections::HashSet<_> = event.round(self.round).flat_map(Pairing::seated).collect();
        event.players.keys().copied().filter(|id| !seated.contains(id) && !event.entrant(*id).withdrawn).collect()
    }

    fn can_take_back(&self, tables: &[Table<'_>]) -> bool {
        self.round == self.overview.event.rounds_paired() && tables.iter().all(|table| table.pairing.game_id.is_none())
    }

    fn is_over(&self) -> bool {
        self.impasse.is_some_and(Impasse::is_the_end)
    }

    /// A match may stop after any round.
    fn may_end_here(&self) -> bool {
        self.is_over() || (self.overview.is(Format::Match) && self.impasse.is_none() && self.round > 0)
    }

    fn label_of_the_next_round(&self) -> String {
        let name = self.overview.round_name(&(self.overview.event.rounds_paired() + 1));
        let in_english = name.to_lowercase();
        let article = if in_english.starts_with("round") { "" } else { "the " };
        text!("Pair {article}{in_english}", "{name}を組む").say(self.lang())
    }

    /// Why the next round cannot be paired, in as few words as keep the tables below where they are.
    fn hindrance(&self) -> Option<String> {
        Some(match self.impasse? {
            Impasse::RepeatsNeeded => {
                text!("Another round would need second meetings.", "次の回戦は、再戦なしでは組めません。")
                    .say(self.lang())
            }
            Impasse::ResultsMissing(open) => {
                let to_go = text!("{} result to go|{} results to go", "結果待ち あと{}局", open).say(self.lang());
                let mut pairings = self.overview.event.pairings.iter();
                match pairings.find(|pairing| pairing.is_open() && pairing.round != self.round) {
                    Some(elsewhere) => {
                        to_go + &text!(" (see round {})", "（{}回戦を見てください）", elsewhere.round).say(self.lang())
                    }
                    None => to_go,
                }
            }
            _ if self.is_over() => {
                text!("Every game has been played.", "すべての対局が終わりました。").say(self.lang())
            }
            other => refusal_for(self.request.context(), &self.overview.event, other).in_words().say(self.lang()),
        })
    }

    /// The classes that are too small for all the rounds, with how many they can have.
    fn short_classes(&self) -> Vec<(String, usize)> {
        let event = &self.overview.sides().event;
        let planned = event.settings().rounds(event.format()).filter(|_| event.format().is_swiss()).unwrap_or(0);
        let with_rounds = |(_, class): (_, Vec<EntrantId>)| {
            (self.overview.class_name(&class[0]), class.len().next_multiple_of(2) - 1)
        };
        event.classes().into_iter().map(with_rounds).filter(|&(_, rounds)| (rounds as i64) < planned).collect()
    }

    /// What the terms on a pair's sheet depend on.
    fn about(&self, sheet: &PairSheet) -> String {
        let ([one, other], id) = (sheet.pair, self.overview.id());
        let mut things = format!("entrant:{one} entrant:{other} tournament:{id} rules");
        if self.overview.event.settings().points == PointsBasis::Live || !self.overview.event.has_begun() {
            things += &format!(" card:{} card:{}", self.overview.member(&one), self.overview.member(&other));
        }
        things
    }
}
