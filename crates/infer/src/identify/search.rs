//! Which rows to fit, and which laws to try on them.

use std::ops::Range;

use truearc_model::rule::Rule;

use super::fit::{Agreement, Fit, Fitter, best_of};
use super::measured;
use super::model::{Evidence, FEWEST_ROWS, Flight, Forces, MOST_STEPS, Unknowns};
use crate::segments::Segments;
use crate::steps::Pace;

const MOST_FLIGHTS: usize = 4;

/// The ways to cut the first `usable` rows into flights: whole, about a clamp, and at the corners.
pub fn cuts(
    measured: &Segments,
    steps: &Pace,
    usable: usize,
    clamped: Option<&Range<usize>>,
) -> Vec<Vec<Range<usize>>> {
    let log = measured.log;
    let mut cuts = vec![vec![0..usable; 1]];
    cuts.extend(clamped.map(|rows| flights(measured, Some(rows))));
    cuts.push(flights(measured, None));
    for flights in &mut cuts {
        for flight in flights.iter_mut() {
            let limit = steps.since_first[flight.start] + MOST_STEPS;
            flight.end = flight.end.min(steps.since_first.partition_point(|&step| step <= limit));
        }
        // A character that stands still for as long as is fitted says nothing of its jump.
        flights.retain(|it| {
            it.len() >= FEWEST_ROWS
                && Flight::new(log, steps, it.clone())
                    .rows
                    .iter()
                    .any(|row| row.position != log.rows[it.start].position)
        });
    }
    cuts.retain(|flights| !flights.is_empty());
    cuts.dedup();
    cuts
}

/// The stretches of free flight, clear of a clamp, those with most to tell first.
fn flights(measured: &Segments, clamped: Option<&Range<usize>>) -> Vec<Range<usize>> {
    let (last, kept) = (measured.log.rows.len(), &measured.frames.rows);
    let (from, to) = clamped.map_or((last + 2, last), |rows| (rows.start, rows.end + 2));
    let sides =
        |it: Range<usize>| [it.start..it.end.min(from.saturating_sub(2)), it.start.max(to)..it.end];
    // A row next to a corner may belong to either side of it.
    let trimmed = |it: Range<usize>| {
        it.start + usize::from(it.start > 0)..it.end - usize::from(it.end < last)
    };
    let stretches = measured
        .stretches()
        .into_iter()
        .map(|it| kept[it.start]..kept[it.end - 1] + 1)
        .flat_map(sides)
        .filter(|it| it.len() >= FEWEST_ROWS)
        .map(trimmed);
    let change = |rows: &Range<usize>, axis: usize| {
        let velocity = |row: usize| measured.velocity(kept.partition_point(|&it| it < row))[axis];
        velocity(rows.end - 1) - velocity(rows.start + 1)
    };
    let worth = |rows: &Range<usize>| match measured.down {
        Some((axis, down)) => change(rows, axis) * down,
        None => (0..3).map(|axis| change(rows, axis).abs()).sum(),
    };
    let mut stretches: Vec<Range<usize>> = stretches.collect();
    stretches.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    if stretches.first().is_some_and(|best| worth(best) > 0.0) {
        stretches.retain(|rows| worth(rows) > 0.0);
    }
    stretches
}

/// The fits of the simplest law that has any, and how well they fit; if none does, the nearest.
pub fn search<'a>(
    evidence: &Evidence<'a>,
    cuts: &[Vec<Range<usize>>],
) -> Option<(Vec<Fit>, Fitter<'a>, Agreement)> {
    // Numbers that are not f32 may still have come from f32 arithmetic, by way of a change of unit.
    let floats = if evidence.log.position.precision.single { &[true][..] } else { &[false, true] };
    let mut nearest = None;
    let laws = [Forces::LINEAR, Forces::QUADRATIC, Forces::SPRING, Forces::BOTH];
    for forces in laws.into_iter().chain(Forces::LIFTS).filter(|_| evidence.noise.is_none()) {
        for (&single, flights) in
            floats.iter().flat_map(|single| cuts.iter().map(move |flights| (single, flights)))
        {
            let (mut fits, fitter) =
                fit_flights(Evidence { single, ..evidence.clone() }, forces, flights);
            if fits.iter().any(|fit| fit.fits) {
                fits.retain(|fit| fit.fits);
                return Some((fits, fitter, Agreement::Close));
            } else if forces == Forces::LINEAR {
                nearest = best_of(&fits)
                    .map(|fit| (vec![fit.clone()], fitter, Agreement::None))
                    .or(nearest);
            }
        }
    }
    let as_measured = {
        let mut stretches = cuts[..1]
            .iter()
            .chain(cuts[1..].iter().rev())
            .flat_map(|flights| flights.iter().take(3));
        stretches.find_map(|stretch| measured::fit(evidence, stretch))
    };
    as_measured.or(nearest).or_else(|| {
        let (fits, fitter) = fit_flights(evidence.clone(), Forces::LINEAR, cuts.last()?);
        Some((vec![best_of(&fits)?.clone()], fitter, Agreement::None))
    })
}

/// Fits the first stretch, then adds each other one that is free flight under the same forces.
fn fit_flights<'a>(
    evidence: Evidence<'a>,
    forces: Forces,
    stretches: &[Range<usize>],
) -> (Vec<Fit>, Fitter<'a>) {
    let with = |evidence: &Evidence<'a>, stretch: &Range<usize>| {
        let mut evidence = evidence.clone();
        evidence.flights.push(Flight::new(evidence.log, evidence.steps, stretch.clone()));
        Fitter::new(evidence)
    };
    // An engine has no spring or quadratic drag of this kind; a game adds those by hand.
    let is_general = |rule: &Rule| {
        matches!(
            rule.id(),
            "euler"
                | "semi-implicit"
                | "trapezoid"
                | "velocity-verlet"
                | "position-verlet"
                | "midpoint"
                | "rk4"
        )
    };
    let rules = Rule::all().filter(|rule| forces == Forces::LINEAR || is_general(rule));
    let mut fitter = with(&evidence, &stretches[0]);
    let fit_all =
        |guess: Unknowns| rules.filter_map(|rule| fitter.fit(rule, forces, &guess)).collect();
    let fits: Vec<Fit> = fitter.first_guess(forces).map_or(Vec::new(), fit_all);
    let Some(mut best) = best_of(fits.iter().filter(|fit| fit.fits)).cloned() else {
        return (fits, fitter);
    };
    for stretch in stretches[1..].iter().take(MOST_FLIGHTS - 1) {
        let wider = with(&fitter.evidence, stretch);
        let mut guess = best.unknowns.clone();
        guess.starts.push(wider.evidence.flights[guess.starts.len()].rough_start());
        if let Some(fit) = wider.fit(best.rule, forces, &guess).filter(|fit| fit.fits) {
            (best, fitter) = (fit, wider);
        }
    }
    if fitter.evidence.flights.len() == 1 {
        return (fits, fitter);
    }
    let refit = |fit: &Fit| {
        fitter.fit(
            fit.rule,
            forces,
            &Unknowns { starts: best.unknowns.starts.clone(), ..fit.unknowns },
        )
    };
    (fits.iter().filter(|fit| fit.fits).filter_map(refit).collect(), fitter)
}
