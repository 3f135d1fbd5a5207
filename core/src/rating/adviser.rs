//! Each member's strength on the club's scale, from all results and the terms that were played.
//!
//! A member's belief is worked out exactly, given what is believed of the opponents at the time of each game.
//! Going round the club a few times lets those beliefs settle.

use super::belief::Belief;
use super::{PlayedGame, Worth, logistic};

/// What a stone's advantage is worth in log-odds, among club players.
const LOG_ODDS_PER_STONE: f64 = 0.55;
/// Most starting points are about right, and a few are far off. Weights, and deviations in stones.
const PRIOR: [(f64, f64); 2] = [(0.78, 0.3), (0.22, 5.0)];
const PRIOR_OF_A_GUESS: [(f64, f64); 1] = [(1.0, 2.5)];
/// The variance of a year's drift, in stones squared: for most members, and for one whose points are racing.
const SLOWEST_DRIFT: f64 = 0.25;
const FASTEST_DRIFT: f64 = 4.0;
/// A run over less time than this is more likely a wrong start than a change of strength.
const SHORTEST_TREND_YEARS: f64 = 5.0;
/// The grid stays within this many stones of the points.
const FARTHEST_CENTRE: f64 = 6.0;
const LONGEST_DRIFT_DAYS: i32 = 3650;
/// Strength is taken to be steady for this long, or for this many games.
const SPELL_DAYS: i32 = 120;
const SPELL_GAMES: usize = 20;
const ROUNDS: usize = 3;
/// Up to this many, weighing them all again is quick.
const GAMES_OF_A_LARGE_CLUB: usize = 5_000;
/// A change is suggested when the points are this surely more than this far off.
const SURE_ENOUGH: f64 = 0.81;
const SURE_ENOUGH_OF_A_GUESS: f64 = 0.5;
const FAR_ENOUGH: f64 = 5.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Entrant {
    /// Where people have placed the member: the opening points with every adjustment of their own.
    pub placed_at: f64,
    /// By how much advice has moved the points. That came from the games, and is no evidence besides them.
    pub advised: f64,
    pub points: f64,
    /// Whether the member helps to fix the club's scale.
    pub is_active: bool,
    /// Whether `placed_at` is only a guess.
    pub is_guessed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub strength: f64,
    /// With `high`, the 90% interval.
    pub low: f64,
    pub high: f64,
    /// The chance that the points are far off, on the side of the estimate.
    pub confidence: f64,
    pub suggested_change: i64,
    pub games: usize,
    variance: f64,
    /// In stones, before the club's scale is fixed by its typical member.
    unleaned: f64,
}

/// A strength in stones: its mean and variance.
type Guess = (f64, f64);

/// The estimates, with the beliefs behind them, from which later advice can go on.
pub struct Advice {
    pub estimates: Vec<Estimate>,
    members: Vec<Entrant>,
    beliefs: Vec<Belief>,
    guesses: Vec<[Guess; 2]>,
    /// How many games there were when everyone was last reconsidered.
    games_weighed_in_full: usize,
}

/// `games` are in the order played.
pub fn advise(members: &[Entrant], played_games: &[PlayedGame], worth: &Worth, today: i32) -> Vec<Estimate> {
    advise_after(None, members, played_games, worth, today).estimates
}

/// `earlier` is of the same day and members, and of the first of these games. In a large club, a few more games
/// hardly change what is believed of those who were not in them, so only their players are reconsidered.
pub fn advise_after(
    earlier: Option<&Advice>,
    members: &[Entrant],
    played_games: &[PlayedGame],
    worth: &Worth,
    today: i32,
) -> Advice {
    let earlier = earlier.filter(|earlier| {
        let weighed = earlier.games_weighed_in_full;
        weighed > GAMES_OF_A_LARGE_CLUB && played_games.len() - weighed <= weighed / 100
    });
    let stone = worth.points_per_stone;
    let mut cards: Vec<Vec<(usize, usize)>> = vec![Vec::new(); members.len()];
    for (index, played_game) in played_games.iter().enumerate() {
        for (seat, player) in played_game.players.into_iter().enumerate() {
            cards[player].push((index, seat));
        }
    }
    let outlooks: Vec<Outlook> =
        members.iter().zip(&cards).map(|(member, card)| Outlook::new(member, card, played_games, stone)).collect();
    let doubts: Vec<f64> = outlooks.iter().map(|outlook| outlook.prior.mean_and_variance().1).collect();
    let (mut guesses, mut beliefs) = match earlier {
        Some(earlier) => (earlier.guesses.clone(), earlier.beliefs.clone()),
        None => (Vec::new(), vec![Belief::flat(); members.len()]),
    };
    let known_games = guesses.len();
    let first_guess = |member: usize| match earlier {
        Some(earlier) => (earlier.estimates[member].unleaned, earlier.estimates[member].variance),
        None => (members[member].placed_at / stone, doubts[member]),
    };
    guesses.extend(played_games[known_games..].iter().map(|played_game| played_game.players.map(first_guess)));
    let has_news = |&member: &usize| {
        earlier.is_none_or(|earlier| earlier.members[member] != members[member])
            || cards[member].last().is_some_and(|&(game, _)| game >= known_games)
    };
    let with_news = Vec::from_iter((0..members.len()).filter(has_news));
    let mut field = Field { played_games, worth, today, guesses };
    for _ in 0..ROUNDS {
        for &member in &with_news {
            beliefs[member] = field.reconsider(&outlooks[member], &cards[member]);
        }
    }

    // Games show only differences, so the typical member is taken to be where their points say.
    let error =
        |index: usize| stone * (outlooks[index].centre + beliefs[index].mean_and_variance().0) - members[index].points;
    let lean = median(
        (0..members.len()).filter(|&index| members[index].is_active && !cards[index].is_empty()).map(error).collect(),
    );
    let estimate = |index: usize| {
        let (member, belief, card) = (&members[index], &beliefs[index], &cards[index]);
        let zero = stone * outlooks[index].centre - if card.is_empty() { 0.0 } else { lean };
        let (mean, variance) = belief.mean_and_variance();
        let (strength, below) = (zero + stone * mean, |points: f64| belief.below((points - zero) / stone));
        let confidence = if strength > member.points {
            1.0 - below(member.points + FAR_ENOUGH)
        } else {
            below(member.points - FAR_ENOUGH)
        };
        let [low, high] = [0.05, 0.95].map(|chance| zero + stone * belief.quantile(chance));
        let sure_enough = if member.is_guessed { SURE_ENOUGH_OF_A_GUESS } else { SURE_ENOUGH };
        let suggested_change = if confidence >= sure_enough { (strength - member.points).round() as i64 } else { 0 };
        Estimate {
            strength,
            low,
            high,
            confidence,
            suggested_change,
            games: card.len(),
            variance,
            unleaned: outlooks[index].centre + mean,
        }
    };
    Advice {
        estimates: (0..members.len()).map(estimate).collect(),
        members: members.to_vec(),
        beliefs,
        guesses: field.guesses,
        games_weighed_in_full: earlier.map_or(played_games.len(), |earlier| earlier.games_weighed_in_full),
    }
}

/// Black's chance in a game that is yet to be played.
pub fn expected_score([black, white]: [&Estimate; 2], played_game: &PlayedGame, worth: &Worth) -> f64 {
    let reach = worth.reach(played_game.board);
    let lead = reach * (black.strength - white.strength) / worth.points_per_stone + worth.head_start(played_game);
    logistic(slope(reach * reach * (black.variance + white.variance)) * lead)
}

/// Doubt about a strength flattens the curve of winning chances.
fn slope(variance: f64) -> f64 {
    LOG_ODDS_PER_STONE / (1.0 + std::f64::consts::FRAC_PI_8 * LOG_ODDS_PER_STONE.powi(2) * variance).sqrt()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    let middle = |index: usize| values.get(index).copied().unwrap_or(0.0);
    (middle(values.len().saturating_sub(1) / 2) + middle(values.len() / 2)) / 2.0
}

/// What is taken for granted of one member, in stones.
struct Outlook {
    /// Of the grid, between where the member was placed and where they are.
    centre: f64,
    prior: Belief,
    drift_per_day: f64,
}

impl Outlook {
    fn new(member: &Entrant, card: &[(usize, usize)], played_games: &[PlayedGame], stone: f64) -> Self {
        let gained = (member.points - member.placed_at) / stone;
        let half = (gained / 2.0).clamp(-FARTHEST_CENTRE, FARTHEST_CENTRE);
        let days = card
            .first()
            .zip(card.last())
            .map_or(0, |(first, last)| played_games[last.0].day - played_games[first.0].day);
        let won = gained - member.advised / stone;
        let beyond_luck = won * won - card.len() as f64 / (stone * stone);
        let drift =
            (beyond_luck / (f64::from(days) / 365.0).max(SHORTEST_TREND_YEARS)).clamp(SLOWEST_DRIFT, FASTEST_DRIFT);

        Self {
            centre: member.points / stone - half,
            prior: Belief::mixture(half - gained, if member.is_guessed { &PRIOR_OF_A_GUESS } else { &PRIOR }),
            drift_per_day: drift / 365.0,
        }
    }
}

/// All the players, as they are believed to have stood at each game.
struct Field<'a> {
    played_games: &'a [PlayedGame],
    worth: &'a Worth,
    today: i32,
    /// For each game, both players' strengths at that time.
    guesses: Vec<[Guess; 2]>,
}

impl Field<'_> {
    /// Gives today's belief about one member, and revises the guesses at each of their games.
    fn reconsider(&mut self, outlook: &Outlook, card: &[(usize, usize)]) -> Belief {
        let day = |spell: &[(usize, usize)]| self.played_games[spell[0].0].day;
        let spells =
            card.chunk_by(|one, other| day(&[*one]).div_euclid(SPELL_DAYS) == day(&[*other]).div_euclid(SPELL_DAYS));
        let spells: Vec<&[(usize, usize)]> = spells.flat_map(|spell| spell.chunks(SPELL_GAMES)).collect();
        let days: Vec<i32> = spells.iter().map(|spell| day(spell)).chain([self.today]).collect();
        let drift_after = |index: usize| {
            outlook.drift_per_day * f64::from((days[index + 1] - days[index]).clamp(0, LONGEST_DRIFT_DAYS))
        };

        let (mut belief, mut steps) = (outlook.prior.clone(), Vec::with_capacity(spells.len()));
        for (index, spell) in spells.iter().enumerate() {
            let evidence = self.evidence(outlook.centre, spell);
            belief = belief.times(&evidence);
            steps.push((belief.clone(), evidence));
            belief.drift(drift_after(index));
        }
        // Later games say something of the strength at the time of earlier ones.
        let mut hindsight = Belief::flat();
        for (index, (foresight, evidence)) in steps.iter().enumerate().rev() {
            hindsight.drift(drift_after(index));
            let (mean, variance) = foresight.times(&hindsight).mean_and_variance();
            for &(played_game, seat) in spells[index].iter() {
                self.guesses[played_game][seat] = (outlook.centre + mean, variance);
            }
            hindsight = hindsight.times(evidence);
        }
        belief
    }

    fn evidence(&self, centre: f64, spell: &[(usize, usize)]) -> Belief {
        let mut evidence = Belief::flat();
        for &(index, seat) in spell {
            let (played_game, (opponent, variance)) = (&self.played_games[index], self.guesses[index][1 - seat]);
            let (reach, head_start) = (self.worth.reach(played_game.board), self.worth.head_start(played_game));
            let (head_start, score) =
                if seat == 0 { (head_start, played_game.score) } else { (-head_start, 1.0 - played_game.score) };
            let slope = slope(reach * reach * variance);
            evidence.observe(slope * reach, slope * (reach * (centre - opponent) + head_start), score);
        }
        evidence.normalized()
    }
}
