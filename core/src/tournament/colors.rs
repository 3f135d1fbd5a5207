//! Colours for the even games that a league has left, so that each player ends with as many of one as of the other.

use std::collections::{BTreeMap, HashMap};

use crate::model::EntrantId;

/// `games` have Black first, and are turned round where that helps. `balance` is each player's games as White, less
/// those as Black, without these.
///
/// Turning round every game of a chain, in which each player has Black against the next, changes the balance only of
/// the two at its ends. When no chain leads from too many Blacks to too many Whites, no colours are better.
pub fn even_out(games: &mut [[EntrantId; 2]], mut balance: BTreeMap<EntrantId, i64>) {
    for &[black, white] in games.iter() {
        *balance.entry(black).or_default() -= 1;
        *balance.entry(white).or_default() += 1;
    }
    while let Some(chain) = balance.keys().find_map(|&player| chain_from(player, games, &balance)) {
        for index in chain {
            let [black, white] = games[index];
            *balance.entry(black).or_default() += 2;
            *balance.entry(white).or_default() -= 2;
            games[index] = [white, black];
        }
    }
}

/// The indexes of the games of one that is worth turning round.
fn chain_from(start: EntrantId, games: &[[EntrantId; 2]], balance: &BTreeMap<EntrantId, i64>) -> Option<Vec<usize>> {
    let is_an_end = |player: &EntrantId| balance[player] > balance[&start] + 2;
    balance.keys().find(|player| is_an_end(player))?;
    let (mut chains, mut waiting) = (HashMap::from([(start, Vec::new())]), vec![start]);
    while let Some(player) = waiting.pop() {
        for (index, &[_, white]) in games.iter().enumerate().filter(|(_, [black, _])| *black == player) {
            if chains.contains_key(&white) {
                continue;
            }
            let chain = [&chains[&player][..], &[index]].concat();
            if is_an_end(&white) {
                return Some(chain);
            }
            chains.insert(white, chain);
            waiting.push(white);
        }
    }
    None
}
