//! The one check that keeps a finished tournament as it was.
//!
//! It compares what the finished tournaments hold of some games before a change and after it. A game is told by its
//! entrants, so it is the same game when it moves to another member together with their entry.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::error::{Code, Error, Result};
use crate::ledger::Tx;
use crate::model::{AdjustmentId, EntrantId, Game, GameId, MemberId, TournamentId};
use crate::text::text;
use crate::tournament::{Format, Tournament};

pub struct Holdings(BTreeMap<(TournamentId, GameId), HeldGame>);

#[derive(PartialEq)]
struct HeldGame {
    entrants: [Option<EntrantId>; 2],
    /// Of the game, apart from its players, its series and its free text.
    fingerprint: i64,
}

impl Holdings {
    pub async fn of(tx: &mut Tx, games: &[Game]) -> Result<Self> {
        let named = BTreeSet::from_iter(games.iter().filter_map(|game| game.tournament_id));
        let mut tournaments: Vec<Tournament> = tx.db.get_many(&Vec::from_iter(named)).await?;
        tournaments.retain(|tournament| tournament.finished_at.is_some() && tournament.format != Format::Season);
        tournaments.extend(tx.db.finished_seasons().await?);

        let mut holdings = BTreeMap::new();
        for tournament in &tournaments {
            let is_a_season = tournament.format == Format::Season;
            let may_count = |game: &&Game| {
                if is_a_season {
                    tournament.season_takes(game)
                } else {
                    game.tournament_id == Some(tournament.id) && !game.voided
                }
            };
            let games: Vec<&Game> = games.iter().filter(may_count).collect();
            if games.is_empty() {
                continue;
            }
            let entrants = tx.db.entrants(tournament.id).await?;
            let entered: HashMap<_, _> = entrants.iter().map(|entrant| (entrant.member_id, entrant.id)).collect();
            for game in games {
                let entrants = game.players().map(|player| entered.get(&player).copied());
                if !is_a_season || !entrants.contains(&None) {
                    holdings.insert(
                        (tournament.id, game.id),
                        HeldGame { entrants, fingerprint: anonymous(game).fingerprint() },
                    );
                }
            }
        }
        Ok(Self(holdings))
    }

    pub async fn of_members(tx: &mut Tx, [one, other]: [MemberId; 2]) -> Result<Self> {
        let games = [tx.db.every_game_of(one).await?, tx.db.every_game_of(other).await?].concat();
        Self::of(tx, &games).await
    }

    pub fn games(&self) -> impl Iterator<Item = GameId> {
        self.0.keys().map(|&(_, game)| game)
    }

    pub fn differences_from(&self, after: &Self) -> Vec<(TournamentId, GameId)> {
        self.0.keys().chain(after.0.keys()).filter(|key| self.0.get(key) != after.0.get(key)).copied().collect()
    }

    pub async fn refuse_unless_like(&self, tx: &mut Tx, after: &Self) -> Result<()> {
        let tournament: Option<Tournament> =
            tx.db.get_if_any(self.differences_from(after).first().map(|&(id, _)| id)).await?;
        tournament.map_or(Ok(()), |tournament| Err(refusal(&tournament)))
    }
}

fn anonymous(game: &Game) -> Game {
    let (first_id, second_id) = (MemberId(1), MemberId(2));
    let winner_id = game.winner_id.map(|winner| if winner == game.first_id { first_id } else { second_id });
    Game { first_id, second_id, winner_id, note: None, event: None, series_id: None, ..game.clone() }
}

/// Those of every finished tournament.
pub async fn prizes(tx: &mut Tx) -> Result<BTreeSet<AdjustmentId>> {
    Ok(tx.db.finished_tournaments().await?.into_iter().flat_map(|tournament| tournament.prizes_given).collect())
}

pub async fn refuse_if_a_prize(tx: &mut Tx, adjustment: AdjustmentId) -> Result<()> {
    let tournaments = tx.db.finished_tournaments().await?;
    let giver = tournaments.iter().find(|tournament| tournament.prizes_given.contains(&adjustment));
    giver.map_or(Ok(()), |tournament| Err(refusal(tournament)))
}

pub fn refusal(Tournament { name, .. }: &Tournament) -> Error {
    let detail = text!(
        "{name} is finished. An administrator can reopen it for a change.",
        "「{name}」は終了しています。変更するには、管理者が大会を再開してください。"
    );
    Error::new(Code::TournamentFinished, detail)
}
