//! The teams' matches and their results, from the players' pairings and games.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::civil::Date;

use super::Teams;
use crate::handicap::{Color, Stones};
use crate::model::{ByColor, EntrantId, GameId, PairingId, unordered};
use crate::points::result::Outcome;
use crate::tournament::{DrawnMatch, Encounter, Event, Format, Pairing, Played, Score};

/// The pairings between two teams in one round, or those of a team that has a bye.
struct Tie<'a> {
    /// From the top board down, with the empty seats last.
    boards: Vec<&'a Pairing>,
    of_teams: Pairing,
}

/// What a player won on one board, for their team.
struct Gain {
    player: EntrantId,
    position: i64,
    result: Score,
}

pub fn gather(players: &Event, teams: &mut Teams) {
    let (results, walkovers) = (players.results(), players.walkovers());
    let results: HashMap<PairingId, &Encounter<'_>> =
        results.iter().filter_map(|result| Some((result.pairing?.id, result))).collect();
    let walkovers: HashSet<PairingId> = walkovers.iter().map(|walkover| walkover.pairing.id).collect();
    let counts_byes = players.settings().scores.bye() > Score::ZERO;
    let ties = ties(players, teams);
    let width = players
        .settings()
        .team_size
        .map_or_else(|| teams.line_ups.values().map(Vec::len).max().unwrap_or(0), |size| size as usize);
    let mut board_wins: BTreeMap<_, _> = teams.line_ups.keys().map(|&team| (team, vec![Score::ZERO; width])).collect();
    for Tie { boards, mut of_teams } in ties {
        let mut gains = Vec::new();
        for (board, position) in boards.iter().zip(positions(&boards)) {
            teams.boards.insert(board.id, (of_teams.id, position));
            let played = results.get(&board.id).into_iter().flat_map(|result| {
                result.sides().map(|(player, color, _)| Gain { player, position, result: result.results[color] })
            });
            gains.extend(played);
            if walkovers.contains(&board.id) && (counts_byes || of_teams.white_id.is_some()) {
                gains.push(Gain { player: board.black_id, position, result: Score::ONE });
            }
        }
        for gain in &gains {
            // The boards of a `match` shift, so each player keeps their own.
            let own_board = teams.place_in_line_up(gain.player).filter(|_| players.format() == Format::Match);
            let wins = board_wins.get_mut(&teams.team_of[&gain.player]).expect("every team has its row");
            if let Some(wins) = wins.get_mut(own_board.unwrap_or(gain.position as usize - 1)) {
                *wins += gain.result;
            }
        }
        if let Some(sides) = of_teams.players() {
            let games: Vec<&Played> = boards.iter().filter_map(|board| results.get(&board.id)?.game).collect();
            let won = sides.map(|team| {
                gains.iter().filter(|gain| teams.team_of[&gain.player] == team).map(|gain| gain.result).sum()
            });
            let top_winner =
                gains.iter().find(|gain| gain.result == Score::ONE).map(|gain| teams.team_of[&gain.player]);
            teams.won.insert(of_teams.id, won);
            teams.decided.extend(top_winner.map(|_| of_teams.id));
            let is_over = players.is_finished() || boards.iter().all(|board| !board.is_open());
            of_teams.cancelled = games.is_empty() && boards.iter().all(|board| !board.is_open());
            if is_over && !games.is_empty() {
                let unopposed = boards.iter().filter(|board| walkovers.contains(&board.id)).map(|board| board.black_id);
                let came = games.iter().flat_map(|game| game.those_who_came()).chain(unopposed);
                let have_both_come = came.map(|player| teams.team(player)).collect::<HashSet<_>>().len() > 1;
                let game = result_of(teams, &of_teams, sides, games[0].day, have_both_come, top_winner);
                of_teams.game_id = Some(game.id);
                teams.event.games.push(game);
            }
        }
        teams.event.pairings.push(of_teams);
    }
    teams.event.board_wins = Some(board_wins);
}

/// By round and table, with each round's byes last.
fn ties<'a>(players: &'a Event, teams: &Teams) -> Vec<Tie<'a>> {
    let (mut ties, mut between, mut of_team) = (Vec::<Tie<'a>>::new(), HashMap::new(), HashMap::new());
    let (games, byes): (Vec<_>, Vec<_>) = players.pairings.iter().partition(|board| board.white_id.is_some());
    for board in games.into_iter().chain(byes) {
        let Some(black_id) = teams.team(board.black_id) else { continue };
        let white_id = board.white_id.and_then(|white| teams.team(white)).filter(|&white| white != black_id);
        let new = ties.len();
        let index = match (board.white_id, white_id) {
            (Some(_), None) => continue,
            (_, Some(white_id)) => *between.entry((board.round, unordered([black_id, white_id]))).or_insert(new),
            (None, _) => *of_team.entry((board.round, black_id)).or_insert(new),
        };
        let of_teams =
            Pairing { black_id, white_id, stones: Stones::NONE, game_id: None, cancelled: false, ..board.clone() };
        of_team.extend(of_teams.seated().map(|team| ((board.round, team), index)));
        match ties.get_mut(index) {
            // A team's colour is the one that it has in the first even game.
            Some(tie) if board.even && !tie.of_teams.even => {
                tie.of_teams = Pairing { black_id, white_id, even: true, ..tie.of_teams.clone() };
                tie.boards.push(board);
            }
            Some(tie) => tie.boards.push(board),
            None => ties.push(Tie { boards: vec![board], of_teams }),
        }
    }
    ties.sort_by_key(|tie| tie.of_teams.round);
    ties
}

/// A replay has the position of its first game.
fn positions(boards: &[&Pairing]) -> Vec<i64> {
    let mut positions = HashMap::new();
    let position = |board: &&Pairing| {
        let next = positions.len() as i64 + 1;
        *positions.entry(board.pair().unwrap_or([board.black_id; 2])).or_insert(next)
    };
    boards.iter().map(position).collect()
}

/// `top_winner` won the highest board that was won.
fn result_of(
    teams: &Teams,
    of_teams: &Pairing,
    sides: ByColor<EntrantId>,
    day: Date,
    have_both_come: bool,
    top_winner: Option<EntrantId>,
) -> Played {
    let (event, won) = (&teams.event, teams.boards_won(of_teams.id));
    let must_be_decided = event.format() == Format::Knockout || event.settings().drawn_match == DrawnMatch::TopBoard;
    let ahead = [Color::Black, Color::White].into_iter().find(|&color| won[color] > won[color.opposite()]);
    let winner = ahead.map(|color| sides[color]).or(top_winner.filter(|_| must_be_decided));
    let outcome = match winner {
        Some(_) if !have_both_come => Outcome::Forfeit,
        Some(_) => Outcome::Win,
        None if won.black == Score::ZERO => Outcome::NoResult,
        None => Outcome::Jigo,
    };
    Played {
        id: GameId(of_teams.id.0),
        day,
        players: sides,
        colors_known: true,
        outcome,
        winner,
        margin: None,
        stones: None,
        komi: None,
        even: None,
    }
}
