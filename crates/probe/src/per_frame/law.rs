//! How an effect grows with the number of instants.

use crate::track::largest;

/// A law fits if it misses by no more than the noise and this share of the effect.
const FITS: f64 = 0.003;
/// An effect is clear from this many times the noise.
const CLEAR: f64 = 3.0;
/// What a factor explains beyond a steady step, in squares of the noise: under the first it is a
/// step, and over the second a factor.
const CURVED: [f64; 2] = [1.5, 3.0];
/// The factors that are tried: a larger one overflows within a burst.
const FACTORS: [f64; 2] = [0.0, 1.3];
/// A factor nearer to 1 is a step that the instants' own time changes a little.
const FAINTEST: f64 = 1.5e-4;
/// A law is the whole story if it covers this share of the effect.
const WHOLE: f64 = 0.6;

/// What so many instants changed.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub instants: f64,
    pub effect: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Law {
    /// Nothing changes for some frames, and then something does at once.
    Countdown,
    /// Each frame adds `step`, up to a limit if it `stops`.
    Step { step: f64, error: f64, stops: bool },
    /// Each frame keeps `factor` of the distance to a limit, which is `reach` away.
    Factor { factor: f64, error: f64, reach: f64, is_whole: bool },
    /// It turns round, as a wave does.
    Wave,
}

/// The least-squares first step under a factor, and the root of the sum of squares that it leaves.
fn fitted(samples: &[Sample], factor: f64) -> (f64, f64) {
    let shape = |it: &Sample| {
        if factor == 1.0 {
            it.instants
        } else {
            (1.0 - libm::pow(factor, it.instants)) / (1.0 - factor)
        }
    };
    let sum = |term: &dyn Fn(&Sample) -> f64| samples.iter().map(term).sum::<f64>();
    let step = sum(&|it| shape(it) * it.effect) / sum(&|it| shape(it).powi(2));
    (step, sum(&|it| (it.effect - step * shape(it)).powi(2)).sqrt())
}

/// By a grid that closes in, since the misses have one valley but it may be narrow.
fn best_factor(samples: &[Sample]) -> f64 {
    const POINTS: u32 = 40;
    let ([mut low, mut high], mut best) = (FACTORS, 1.0);
    for _ in 0..7 {
        let width = (high - low) / f64::from(POINTS);
        let grid = (1..=POINTS)
            .map(|at| low + width * f64::from(at))
            .map(|it| (it, fitted(samples, it).1));
        best = grid
            .filter(|it| it.1.is_finite())
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(best, |it| it.0);
        (low, high) = (best - width, best + width);
    }
    best
}

/// Whether the first instants did nothing, though a steady step would have shown in them.
pub fn is_countdown(samples: &[Sample], noise: f64) -> bool {
    let size = largest(samples.iter().map(|it| it.effect));
    let quiet = noise
        + FITS
            * samples
                .iter()
                .map(|it| it.effect.abs())
                .find(|&it| it > noise + FITS * FITS * size)
                .unwrap_or(0.0);
    let Some(first @ 1..) = samples.iter().position(|it| it.effect.abs() > quiet) else {
        return false;
    };
    let (idle, rise) = (samples[first - 1], samples[first]);
    rise.effect.abs() * idle.instants / rise.instants > CLEAR * quiet
}

/// `None` if the samples are too few or too faint to tell. They are in order, from 1 instant.
pub fn law(samples: &[Sample], noise: f64) -> Option<Law> {
    let finite = &samples[..samples.iter().take_while(|it| it.effect.is_finite()).count()];
    if is_countdown(finite, noise) {
        return Some(Law::Countdown);
    }
    let sign = finite.iter().find(|it| it.effect.abs() > noise)?.effect.signum();
    let grows =
        |it: &[Sample]| (it[1].effect - it[0].effect) * sign >= -noise - FITS * it[0].effect.abs();
    let rising = &finite[..1 + finite.windows(2).take_while(|it| grows(it)).count()];
    let size = rising[rising.len() - 1].effect.abs();
    // The samples after a limit say nothing of the way there.
    let early =
        rising.iter().take_while(|it| it.effect.abs() < size * (1.0 - FITS) - noise).count();
    let stops = early + 1 < rising.len();
    // The last before it may reach the limit in the frames that measure it.
    let usable = if stops { early - usize::from(early > 3) } else { rising.len() };
    (2..=usable).rev().find_map(|count| {
        let samples = &rising[..count];
        let reached = samples[count - 1].effect.abs();
        let (allowed, factor) = (noise + FITS * reached / 10.0, best_factor(samples));
        let ((step, miss), (steady_step, steady_miss)) =
            (fitted(samples, factor), fitted(samples, 1.0));
        (reached > 2.0 * CLEAR * noise && miss <= (noise + FITS * reached) * (count as f64).sqrt())
            .then_some(())?;
        let instants = samples[count - 1].instants;
        let gain = if (factor - 1.0).abs() < FAINTEST {
            0.0
        } else {
            (steady_miss.powi(2) - miss.powi(2)) / allowed.powi(2)
        };
        if gain < CURVED[1] {
            // A faint curve is as straight as a line.
            let is_plain =
                gain < CURVED[0] && (reached > 8.0 * CLEAR * noise || instants >= 4.0 && !stops);
            return is_plain.then_some(Law::Step {
                step: steady_step,
                error: allowed / instants,
                stops,
            });
        } else if rising.len() < finite.len() && reached < size * (1.0 - FITS)
            || finite[rising.len()..].iter().any(|it| it.effect * sign < WHOLE * size)
        {
            return Some(Law::Wave);
        }
        let nudge = 1e-6;
        let error = nudge * allowed
            / (fitted(samples, factor + nudge).1.powi(2) - miss.powi(2)).abs().sqrt();
        let is_whole = reached > WHOLE * size || count == usable;
        Some(Law::Factor { factor, error, reach: step / (1.0 - factor), is_whole })
    })
}
