//! Fits the laws themselves to positions that were measured, or made by no loop that is known.

use std::ops::Range;

use super::fit::{Fit, Fitter};
use super::model::{Evidence, Flight, Forces};

/// A further constant must take this much off the chi-square: three standard deviations.
const WORTH_A_CONSTANT: f64 = 9.0;
/// Misses that follow a pattern are the law's fault and not noise. They pass only below this share
/// of the flight's size.
const MOST_PATTERN: f64 = 1e-3;

/// The laws that fit a stretch, the best first, under the noise that is given or that they leave.
pub fn fit<'a>(evidence: &Evidence<'a>, stretch: &Range<usize>) -> Option<(Vec<Fit>, Fitter<'a>)> {
    let flights = vec![Flight::new(evidence.log, evidence.steps, stretch.clone())];
    let under = |noise: f64| {
        Fitter::new(Evidence { flights: flights.clone(), noise: Some(noise), ..evidence.clone() })
    };
    let laws = |fitter: &Fitter| -> Vec<Fit> {
        let laws = [
            (Forces::NONE, "exact"),
            (Forces::LINEAR, "exact"),
            (Forces::QUADRATIC, "rk4"),
            (Forces::SPRING, "rk4"),
        ];
        let fit = |(forces, rule): (Forces, &str)| {
            fitter.fit(rule.parse().ok()?, forces, &fitter.first_guess(forces)?)
        };
        laws.into_iter()
            .filter_map(fit)
            .filter(|fit| fit.forces != Forces::LINEAR || fit.unknowns.rate > 0.0)
            .collect()
    };
    let rough = under(1e-5 * under(1.0).travel);
    let axes = rough.axes.len().max(1);
    let nearest = laws(&rough).into_iter().min_by(|a, b| a.residual.total_cmp(&b.residual))?;
    let count = (flights[0].rows.len() * axes) as f64;
    let left = nearest.residual / (axes as f64).sqrt()
        * (count / (count - 3.0 * axes as f64 - 1.0).max(1.0)).sqrt();

    // Neighbouring misses that agree, with correlation r, count for (1 - r) / (1 + r) as many.
    let (misses, width) = (nearest.misses.as_slice(), evidence.log.position.axes().count());
    let alike: f64 = misses.iter().zip(&misses[width..]).map(|(a, b)| a * b).sum();
    let correlation = (alike / nearest.misses.norm_squared()).clamp(0.0, 0.99);
    let is_noise = correlation < 0.5 && left < 0.05 * rough.travel;
    let noise = evidence.noise.unwrap_or(left);
    (left <= 1.5 * noise
        && (is_noise || evidence.noise.is_some() || left < MOST_PATTERN * rough.travel))
        .then_some(())?;
    let widening = if is_noise { 1.0 } else { ((1.0 + correlation) / (1.0 - correlation)).sqrt() };

    let mut fits = laws(&under(noise * widening));
    let constants = |Forces { linear, quadratic, spring }| {
        f64::from(linear) + f64::from(quadratic) + f64::from(spring)
    };
    let cost = |fit: &Fit| fit.chi_square() + WORTH_A_CONSTANT * constants(fit.forces);
    fits.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    let (least, simplest) = fits.first().map(|best| (cost(best), constants(best.forces)))?;
    fits.retain(|fit| cost(fit) < least + WORTH_A_CONSTANT && constants(fit.forces) <= simplest);
    Some((fits, under(noise)))
}
