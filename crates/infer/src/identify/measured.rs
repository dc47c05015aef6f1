//! Fits the laws themselves to positions that were measured, or made by no loop that is known.

use std::ops::Range;

use truearc_log::{Log, Row};
use truearc_message::digits::roundest;
use truearc_message::note::Note;
use truearc_message::text::significant;
use truearc_model::vector::length;

use super::fit::{Agreement, Fit, Fitter};
use super::model::{Evidence, FEWEST_ROWS, Flight, Forces, Unknowns};
use crate::correlation::{correlation, widening};
use crate::least_squares;
use crate::score::{CONSTANT, MARGIN};

/// What a further constant must take off the chi-square, to pay for itself and have no rival.
const WORTH_A_CONSTANT: f64 = 2.0 * std::f64::consts::LN_2 * (CONSTANT + MARGIN);
/// Any further constant takes up some of a pattern, such as a lens makes. To be believed it must
/// leave this many times less.
const WORTH_IN_A_PATTERN: f64 = 3.0;
/// Misses that follow a pattern are the law's fault and not noise. They pass only below this share
/// of the flight's size.
const MOST_PATTERN: f64 = 1e-3;
/// A sensor has a pattern of its own, from a lens, a mains hum or a swing in another mode.
const MOST_PATTERN_OF_SENSOR: f64 = 1e-2;

fn constants(fit: &Fit) -> f64 {
    let Forces { linear, quadratic, spring, lift, is_tilted } = fit.forces;
    [linear, quadratic, spring, lift, is_tilted, is_tilted].into_iter().map(f64::from).sum()
}

fn fitter<'a>(evidence: &Evidence<'a>, rows: Range<usize>, noise: f64) -> Fitter<'a> {
    let flights = vec![Flight::new(evidence.log, evidence.steps, rows)];
    Fitter::new(Evidence { flights, noise: Some(noise), ..evidence.clone() })
}

fn laws(fitter: &Fitter) -> Vec<Fit> {
    let laws = [
        (Forces::NONE, "exact"),
        (Forces::LINEAR, "exact"),
        (Forces::QUADRATIC, "rk4"),
        (Forces::SPRING, "rk4"),
    ];
    let fit = |(forces, rule): (Forces, &str)| {
        fitter.fit(rule.parse().ok()?, forces, &fitter.first_guess(forces)?)
    };
    let fits = laws.into_iter().chain(Forces::LIFTS.map(|it| (it, "rk4"))).filter_map(fit);
    fits.filter(|fit| fit.forces != Forces::LINEAR || fit.unknowns.rate > 0.0).collect()
}

/// The laws that fit a stretch, the best first, under the noise that is given or that they leave.
pub fn fit<'a>(
    evidence: &Evidence<'a>,
    stretch: &Range<usize>,
) -> Option<(Vec<Fit>, Fitter<'a>, Agreement)> {
    let under = |noise: f64| fitter(evidence, stretch.clone(), noise);
    let first = under(1e-5 * under(1.0).travel);
    let (flight, axes) = (&first.evidence.flights[0], first.axes.len().max(1) as f64);
    let count = flight.rows.len() as f64 * axes;
    let left =
        |fit: &Fit| fit.residual * (count / axes / (count - 3.0 * axes - 1.0).max(1.0)).sqrt();
    let nearest = laws(&first).into_iter().min_by(|a, b| a.residual.total_cmp(&b.residual))?;
    let alike = correlation(&nearest.misses, evidence.log.position.axes().count());
    let is_noise = alike < 0.5 && left(&nearest) < 0.05 * first.travel;
    let noise = evidence.noise.unwrap_or(left(&nearest));
    let most_pattern = if evidence.is_measured { MOST_PATTERN_OF_SENSOR } else { MOST_PATTERN };
    let is_slight = is_noise || evidence.noise.is_some() || noise < most_pattern * first.travel;
    (left(&nearest) <= 1.5 * noise && is_slight).then_some(())?;

    // Chance gives a correlation a standard deviation of one over the root of the count of rows.
    let is_rough = alike > (2.0 / (flight.rows.len() as f64).sqrt()).clamp(0.2, 0.5);
    let blur = noise * if is_rough { widening(alike) } else { 1.0 };
    let mut fits = laws(&under(blur));
    let cost = |fit: &Fit| match is_rough {
        true => {
            (libm::log(fit.residual) / libm::log(WORTH_IN_A_PATTERN) + constants(fit))
                * WORTH_A_CONSTANT
        }
        false => fit.chi_square() + WORTH_A_CONSTANT * constants(fit),
    };
    fits.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    let (least, simplest) = fits.first().map(|best| (cost(best), constants(best)))?;
    // Beside a vacuum that fits roughly, a drag that fits better is still possible.
    let most = if is_rough { simplest.max(1.0) } else { simplest };
    fits.retain(|fit| cost(fit) < least + WORTH_A_CONSTANT && constants(fit) <= most);
    if !is_rough {
        return Some((fits, under(noise), Agreement::Close));
    }
    let Range { start, end } = flight.range;
    let halves = [start..(start + end) / 2, (start + end) / 2..end];
    for half in halves.into_iter().filter(|half| half.len() >= FEWEST_ROWS) {
        // Only the part of a miss that the one before does not foretell is noise.
        let fitter = fitter(evidence, half, noise * (1.0 - alike * alike).sqrt());
        fits.iter_mut().for_each(|fit| cover(fit, &fitter));
    }
    let noise = evidence.noise.unwrap_or(left(&fits[0]));
    Some((fits, under(noise), Agreement::Rough))
}

/// Widens a fit's uncertainties to take in the same law's fit of a part of its rows.
fn cover(fit: &mut Fit, part: &Fitter) {
    let guess = part.first_guess(fit.forces);
    let Some(other) = guess.and_then(|guess| part.fit(fit.rule, fit.forces, &guess)) else {
        return;
    };
    let numbers =
        |it: &Unknowns| [it.gravity, it.lift, [it.rate, it.coefficient, it.stiffness]].concat();
    let [own, others, open] = [&fit.unknowns, &other.unknowns, &other.uncertainty].map(numbers);
    let Unknowns { gravity, lift, rate, coefficient, stiffness, .. } = &mut fit.uncertainty;
    for (at, uncertainty) in
        gravity.iter_mut().chain(lift).chain([rate, coefficient, stiffness]).enumerate()
    {
        // What the part's own noise accounts for shows nothing.
        let beyond = ((own[at] - others[at]).powi(2) - open[at].powi(2)).max(0.0).sqrt();
        *uncertainty = libm::hypot(*uncertainty, beyond);
    }
}

/// If the body moves a little further than its logged velocity says, or less far, the clock may run
/// at the wrong pace. This widens the fits to allow for that, and says so.
pub fn allow_for_clock(fits: &mut [Fit], log: &Log, rows: &[Row]) -> Option<Note> {
    // The second number is the rule's own: how much of a frame's change of velocity its move has.
    let found = least_squares::solve(&[1.0, 0.0], &[1e-3; 2], 3, |numbers| {
        let (mut gone, mut misses) = ([0.0; 3], Vec::new());
        for pair in rows.windows(2) {
            for axis in log.position.axes().filter(|&axis| log.velocity.present[axis]) {
                let [old, new] = [0, 1].map(|at| pair[at].velocity[axis]);
                let speed = numbers[0] * (old + new) / 2.0 + numbers[1] * (new - old);
                gone[axis] += speed * (pair[1].time - pair[0].time);
                misses.push(gone[axis] - (pair[1].position[axis] - rows[0].position[axis]));
            }
        }
        Some(misses).filter(|misses| !misses.is_empty())
    })?;
    let (pace, count) = (found.values[0], found.misses.len() as f64);
    let spread = found.deviations[0] * found.misses.norm() / count.sqrt();
    ((12.0 * spread).max(3e-4)..0.02).contains(&(pace - 1.0).abs()).then_some(())?;
    let gravity = length(fits.first()?.unknowns.gravity) / (pace * pace);
    for Fit { unknowns, uncertainty, .. } in fits {
        uncertainty.rate += (unknowns.rate * (pace - 1.0)).abs();
        let pulls = uncertainty.gravity.iter_mut().zip(unknowns.gravity);
        pulls.for_each(|(uncertainty, pull)| *uncertainty += (2.0 * pull * (pace - 1.0)).abs());
    }
    Some(Note::new(format!(
        "the body moves {} times as far as its logged velocity says; if it is the clock that is off, gravity is {}",
        significant(pace, 5),
        roundest(gravity, 5e-4 * gravity)
    )))
}
