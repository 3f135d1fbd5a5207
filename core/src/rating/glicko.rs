//! Glicko-2, as in Mark Glickman's paper.

use std::f64::consts::PI;

use super::logistic;

const SCALE: f64 = 173.7178;
const TAU: f64 = 0.5;
const TOLERANCE: f64 = 1e-6;
const MOST_STEPS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Glicko {
    pub rating: f64,
    pub deviation: f64,
    pub volatility: f64,
}

/// How much less a difference tells when it is this uncertain.
fn g(deviation: f64) -> f64 {
    1.0 / (1.0 + 3.0 * (deviation / SCALE / PI).powi(2)).sqrt()
}

impl Glicko {
    /// With both deviations, so the two players' expectations sum to 1.
    pub fn expected_score(self, opponent: Self) -> f64 {
        logistic(g(self.deviation.hypot(opponent.deviation)) * (self.rating - opponent.rating) / SCALE)
    }

    /// After a period with these opponents and scores.
    pub fn after(self, games: &[(Self, f64)]) -> Self {
        let (mut information, mut surprise) = (0.0, 0.0);
        for (opponent, score) in games {
            let g = g(opponent.deviation);
            let expected = logistic(g * (self.rating - opponent.rating) / SCALE);
            information += g * g * expected * (1.0 - expected);
            surprise += g * (score - expected);
        }
        let (phi, variance) = (self.deviation / SCALE, 1.0 / f64::max(information, 1e-9));
        let volatility = new_volatility(self.volatility, phi * phi + variance, variance * surprise);
        let phi = 1.0 / (1.0 / (phi * phi + volatility * volatility) + 1.0 / variance).sqrt();
        Self { rating: self.rating + SCALE * phi * phi * surprise, deviation: SCALE * phi, volatility }
    }
}

/// Step 5 of the paper: the root of `f`, by the Illinois method.
fn new_volatility(volatility: f64, spread: f64, delta: f64) -> f64 {
    let (start, excess) = (2.0 * volatility.ln(), delta * delta - spread);
    let f = |x: f64| x.exp() * (excess - x.exp()) / (2.0 * (spread + x.exp()).powi(2)) - (x - start) / (TAU * TAU);
    let below = || (1..=MOST_STEPS).map(|k| start - k as f64 * TAU).find(|&x| f(x) >= 0.0).unwrap_or(start);
    let (mut a, mut b) = (start, if excess > 0.0 { excess.ln() } else { below() });
    let (mut at_a, mut at_b) = (f(a), f(b));
    for _ in 0..MOST_STEPS {
        if (b - a).abs() <= TOLERANCE || at_a == at_b {
            break;
        }
        let c = a + (a - b) * at_a / (at_b - at_a);
        let at_c = f(c);
        (a, at_a) = if at_c * at_b <= 0.0 { (b, at_b) } else { (a, at_a / 2.0) };
        (b, at_b) = (c, at_c);
    }
    (a / 2.0).exp()
}
