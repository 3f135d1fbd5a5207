//! A belief about one member's strength, as weights on a grid of offsets in stones.

const CELLS: usize = 97;
/// In stones. The grid reaches twelve each way.
const STEP: f64 = 0.25;
const LOWEST: f64 = -STEP * (CELLS / 2) as f64;
/// No cell is ever ruled out, so no run of results can leave nothing to divide by.
const FLOOR: f64 = 1e-30;

#[derive(Debug, Clone)]
pub struct Belief([f64; CELLS]);

fn offset(cell: usize) -> f64 {
    LOWEST + STEP * cell as f64
}

impl Belief {
    pub fn flat() -> Self {
        Self([1.0; CELLS])
    }

    /// Bell curves round one offset, each with its weight and its deviation.
    pub fn mixture(mean: f64, parts: &[(f64, f64)]) -> Self {
        let mean = mean.clamp(LOWEST, -LOWEST);
        let density = |x: f64| {
            parts.iter().map(|(weight, deviation)| weight / deviation * (-0.5 * (x / deviation).powi(2)).exp()).sum()
        };
        Self(std::array::from_fn(|cell| density(offset(cell) - mean))).normalized()
    }

    pub fn normalized(mut self) -> Self {
        let scale = 1.0 / self.0.iter().sum::<f64>();
        for weight in &mut self.0 {
            *weight = (*weight * scale).max(FLOOR);
        }
        self
    }

    pub fn times(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|cell| self.0[cell] * other.0[cell])).normalized()
    }

    /// Takes in a game whose log-odds of a win are `slope` times the offset, plus `at_zero`.
    pub fn observe(&mut self, slope: f64, at_zero: f64, score: f64) {
        // From cell to cell the odds change by one factor, which saves an exponential for each.
        let (mut odds, factor) = ((at_zero.clamp(-20.0, 20.0) + slope * LOWEST).exp(), (slope * STEP).exp());
        for weight in &mut self.0 {
            *weight *= if score == 0.5 { odds.sqrt() } else { score * odds + (1.0 - score) } / (1.0 + odds);
            odds *= factor;
        }
    }

    /// Blurs the belief by a variance, in stones squared.
    pub fn drift(&mut self, variance: f64) {
        let spill = variance / (2.0 * STEP * STEP);
        let rounds = (3.0 * spill).ceil();
        for _ in 0..rounds as usize {
            let (was, part) = (self.0, spill / rounds);
            for (weight, near) in self.0[1..].iter_mut().zip(was.windows(3)) {
                *weight += part * (near[0] - 2.0 * near[1] + near[2]);
            }
            self.0[0] += part * (was[1] - was[0]);
            self.0[CELLS - 1] += part * (was[CELLS - 2] - was[CELLS - 1]);
        }
    }

    pub fn mean_and_variance(&self) -> (f64, f64) {
        let add = |(mean, square), (cell, weight): (usize, &f64)| {
            (mean + weight * offset(cell), square + weight * offset(cell) * offset(cell))
        };
        let (mean, square): (f64, f64) = self.0.iter().enumerate().fold((0.0, 0.0), add);
        (mean, (square - mean * mean).max(0.0))
    }

    /// The chance that the offset is less than this.
    pub fn below(&self, limit: f64) -> f64 {
        let part = |cell| ((limit - offset(cell)) / STEP + 0.5).clamp(0.0, 1.0);
        self.0.iter().enumerate().map(|(cell, weight)| weight * part(cell)).sum()
    }

    /// The offset that has this chance below it.
    pub fn quantile(&self, mut chance: f64) -> f64 {
        for (cell, weight) in self.0.iter().enumerate() {
            if chance <= *weight {
                return offset(cell) + STEP * (chance / weight - 0.5);
            }
            chance -= weight;
        }
        offset(CELLS - 1)
    }
}
