//! Finds a log's phases, and the rules that could have made its flights, each with its constants.

mod clamp;
mod fit;
mod fitted_scenario;
mod measured;
mod model;
mod ranking;

use std::borrow::Cow;
use std::ops::Range;

use serde::Serialize;

use super::StudyError;
use super::digits::brief;
use super::phases::{Measured, Phase};
use super::steps::Pace;
use crate::log::{Log, LogError, Note, Setting, Spelling};
use crate::{IntoVector, Rule};
pub use clamp::SpeedLimit;
use fit::{Fit, Fitter, best_of};
use model::{Evidence, Flight, Forces, Unknowns};
pub use ranking::Candidate;

/// The fewest rows that say more than a fit's own unknowns.
const FEWEST_ROWS: usize = 6;
/// How many steps of one flight are fitted. Every rule is replayed over them some hundred times.
const MOST_STEPS: u64 = 5000;
const MOST_FLIGHTS: usize = 4;

/// What is known beforehand.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct IdentifyOptions {
    gravity: Option<crate::vector::Components>,
    noise: Option<f64>,
}

impl IdentifyOptions {
    /// The game's gravity, on the log's axes.
    pub fn gravity<A>(self, gravity: impl IntoVector<A>) -> Self {
        Self { gravity: Some(crate::vector::Components::of(gravity)), ..self }
    }

    /// The standard deviation of a measured position. It is estimated if no rule fits without it.
    pub fn noise(self, distance: f64) -> Self {
        Self { noise: Some(distance), ..self }
    }

    /// The gravity on the log's axes. Zeros at the end may be left off.
    fn gravity_for(&self, log: &Log) -> Result<Option<[f64; 3]>, LogError> {
        let Some(given) = self.gravity else { return Ok(None) };
        let (axes, mut gravity) = (log.position.axes(), [0.0; 3]);
        match given.len {
            _ if !given.values.iter().all(|part| part.is_finite()) => {
                return Err(LogError::new("gravity must be finite"));
            }
            count if count == axes.clone().count() => {
                axes.zip(given.values).for_each(|(axis, part)| gravity[axis] = part)
            }
            2 | 3 => gravity = given.values,
            count => {
                let text = format!(
                    "gravity has {count} component(s) and the log {}; give a vector such as 0,-9.81",
                    axes.count()
                );
                return Err(LogError::new(text));
            }
        }
        Ok(Some(gravity))
    }
}

/// What [`identify`] found. It serialises as the JSON that `truearc identify` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Identification {
    /// The rules that fit within the log's precision or noise, best first.
    pub candidates: Vec<Candidate>,
    /// If none does, the one that came nearest.
    pub nearest: Option<Candidate>,
    /// The loop's rate; if its steps are uneven, their mean rate.
    pub hz: f64,
    /// Whether the steps are even.
    pub even: bool,
    /// The distance that printing, the game's own roundings or the noise account for.
    pub precision: f64,
    /// The standard deviation of a position, if the log was fitted as measured data.
    pub noise: Option<f64>,
    /// How far an estimated noise may be off.
    pub noise_uncertainty: Option<f64>,
    /// The first and last line of each flight that was fitted, the main one first.
    pub lines_fitted: Vec<[usize; 2]>,
    /// When the main flight's starting state applies, on the log's clock.
    pub start_time: f64,
    /// A limit on the speed.
    pub clamp: Option<SpeedLimit>,
    /// The share of its speed that the body keeps in its first bounces.
    pub restitution: Option<f64>,
    /// How far it may be off.
    pub restitution_uncertainty: Option<f64>,
    /// What the body does, line by line.
    pub phases: Vec<Phase>,
    /// What would narrow the result, or give one.
    pub help: Vec<Note>,
    /// How the log was understood.
    pub log: String,
    /// The log's warnings, and the fit's own.
    pub warnings: Vec<Note>,
    /// The times of the main flight's first row, and of the last that its scenario covers.
    #[serde(skip)]
    first_time: f64,
    #[serde(skip)]
    end_time: f64,
    #[serde(skip)]
    is_whole_log: bool,
}

impl Identification {
    /// Whether the main flight is all of the log.
    pub fn is_whole_log(&self) -> bool {
        self.is_whole_log
    }

    /// The time of the main flight's first row, on the clock of [`Identification::scenario`].
    pub fn flight_start(&self) -> f64 {
        self.first_time - self.start_time
    }

    /// From now on, prints each suggested setting this way.
    pub fn spell_with(&mut self, spelling: Spelling) {
        self.help.iter_mut().chain(&mut self.warnings).for_each(|note| note.spell_with(spelling));
    }
}

/// Lists a log's phases, and fits every rule to its flights.
///
/// # Errors
///
/// If the log is too short, the body never moves, or a setting does not suit the log.
pub fn identify(log: &Log, options: &IdentifyOptions) -> Result<Identification, StudyError> {
    let gravity = options.gravity_for(log)?;
    if let Some(noise) = options.noise.filter(|noise| !(1e-100..1e100).contains(noise)) {
        return Err(LogError::new(format!("the noise must be above 0, not {noise}")).into());
    }
    let usable = log.rows.iter().take_while(|row| row.is_finite()).count();
    if usable < FEWEST_ROWS {
        let cause = log
            .rows
            .get(usable)
            .map_or(String::new(), |row| format!(" before line {}, which is not finite", row.line));
        return Err(LogError::new(format!(
            "a fit needs {FEWEST_ROWS} rows or more, and the log has {usable}{cause}"
        ))
        .into());
    } else if log.rows[..usable].iter().all(|row| row.position == log.rows[0].position) {
        return Err(LogError::new("the body never moves, so there is nothing to fit").into());
    }
    let steps = match log.hz {
        None => Pace::of(log),
        // A given rate is believed over a clock that jitters.
        Some(hz) => Pace {
            even: true,
            ..Pace::at(log, hz).ok_or_else(|| {
                LogError::new(format!(
                    "some rows are less than a step apart at {hz} Hz, or very many steps"
                ))
            })?
        },
    };
    let mut warnings = log.warnings().to_vec();
    let log = per_second(log, steps.hz, &mut warnings);
    let (is_per_frame, log) = (matches!(log, Cow::Owned(_)), &*log);
    let measured = Measured::new(log, gravity, options.noise);
    let plateau = clamp::plateau(log, &log.rows[..usable.min(4 * MOST_STEPS as usize)]);
    let mut cuts = vec![vec![0..usable; 1]];
    cuts.extend(plateau.as_ref().map(|plateau| flights(&measured, Some(&plateau.rows))));
    cuts.push(flights(&measured, None));
    for flights in &mut cuts {
        for flight in flights.iter_mut() {
            let limit = steps.since_first[flight.start] + MOST_STEPS;
            flight.end = flight.end.min(steps.since_first.partition_point(|&step| step <= limit));
        }
        // A character that stands still for as long as is fitted says nothing of its jump.
        flights.retain(|it| {
            it.len() >= FEWEST_ROWS
                && log.rows[it.clone()]
                    .iter()
                    .any(|row| row.position != log.rows[it.start].position)
        });
    }
    cuts.retain(|flights| !flights.is_empty());
    cuts.dedup();

    let evidence = Evidence {
        log,
        steps: &steps,
        flights: Vec::new(),
        gravity,
        single: true,
        noise: options.noise,
    };
    let (fits, fitter, is_found) = search(&evidence, &cuts)
        .ok_or_else(|| LogError::new("the log has no flight that can be fitted"))?;
    let (flights, noise) = (&fitter.evidence.flights, fitter.evidence.noise);
    let clamp = plateau
        .filter(|_| is_found && noise.is_none())
        .and_then(|it| it.into_limit(best_of(&fits)?, &fitter));
    let each = || fits.iter().map(|fit| ranking::candidate(fit, &fitter, 1));
    let candidates = match (is_found, noise) {
        (false, _) => Vec::new(),
        (true, None) => ranking::rank(fits.clone(), &fitter, is_per_frame),
        (true, Some(_)) => each().collect(),
    };
    let main = &flights[0].range;
    let cap = clamp.as_ref().filter(|it| {
        it.is_fall_cap(&candidates[0]) && (main.end..main.end + 7).contains(&it.rows.start)
    });
    let [restitution, restitution_uncertainty] =
        restitution(&measured).map_or([None; 2], |both| both.map(Some));
    let mut found = Identification {
        nearest: each().next().filter(|_| !is_found),
        candidates,
        hz: steps.hz,
        even: steps.even,
        precision: fitter.precision(),
        noise,
        noise_uncertainty: noise
            .filter(|_| options.noise.is_none())
            .map(|it| 3.0 * it / (2.0 * fits[0].misses.len() as f64).sqrt()),
        lines_fitted: flights
            .iter()
            .map(|it| [it.range.start, it.range.end - 1].map(|row| log.rows[row].line))
            .collect(),
        start_time: flights[0].start_time,
        first_time: log.rows[main.start].time,
        end_time: log.rows[cap.map_or(main.end, |cap| cap.rows.end) - 1].time,
        is_whole_log: main.len() == log.rows.len(),
        clamp,
        restitution,
        restitution_uncertainty,
        phases: measured.phases(),
        help: Vec::new(),
        log: log.summary().to_owned(),
        warnings,
    };
    found.help = help(&found, log, gravity.is_some());
    Ok(found)
}

/// The log with its velocity per second, if it is per frame or per millisecond.
fn per_second<'a>(log: &'a Log, hz: f64, warnings: &mut Vec<Note>) -> Cow<'a, Log> {
    let (mut moved, mut implied) = (0.0, 0.0);
    for pair in log.rows.windows(2).take(2000).take_while(|pair| pair[1].is_finite()) {
        for axis in log.position.axes().filter(|&axis| log.velocity.present[axis]) {
            moved += (pair[1].position[axis] - pair[0].position[axis]).abs();
            implied += (pair[0].velocity[axis].abs() + pair[1].velocity[axis].abs()) / 2.0
                * (pair[1].time - pair[0].time);
        }
    }
    let units = [(hz, "a frame"), (60.0, "a sixtieth of a second"), (1e3, "a millisecond")];
    let off = |factor: f64| (moved / implied / factor).ln().abs();
    let nearest = units.into_iter().min_by(|a, b| off(a.0).total_cmp(&off(b.0)));
    let Some((factor, unit)) = nearest.filter(|(factor, _)| off(*factor) < 0.2 && *factor > 2.0)
    else {
        return Cow::Borrowed(log);
    };
    warnings.push(Note::new(format!(
        "the velocity is in units {unit}, and was multiplied by {}",
        brief(factor)
    )));
    let mut log = log.clone();
    log.rescale_velocity(factor);
    Cow::Owned(log)
}

/// The stretches of free flight, clear of a clamp, those with most to tell first.
fn flights(measured: &Measured, clamped: Option<&Range<usize>>) -> Vec<Range<usize>> {
    let last = measured.log.rows.len();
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
        .flat_map(sides)
        .filter(|it| it.len() >= FEWEST_ROWS)
        .map(trimmed);
    let change = |rows: &Range<usize>, axis: usize| {
        let velocity = |row: usize| {
            measured.piece_at(axis, row).map_or(0.0, |it| it.velocity(measured.log.rows[row].time))
        };
        velocity(rows.end - 1) - velocity(rows.start)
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

/// The fits of the simplest law that has any, and whether they fit; if none does, the nearest.
fn search<'a>(
    evidence: &Evidence<'a>,
    cuts: &[Vec<Range<usize>>],
) -> Option<(Vec<Fit>, Fitter<'a>, bool)> {
    // Numbers that are not f32 may still have come from f32 arithmetic, by way of a change of unit.
    let floats = if evidence.log.position.precision.single { &[true][..] } else { &[false, true] };
    let mut nearest = None;
    let laws = [Forces::LINEAR, Forces::QUADRATIC, Forces::SPRING, Forces::BOTH];
    for forces in laws.into_iter().filter(|_| evidence.noise.is_none()) {
        for (&single, flights) in
            floats.iter().flat_map(|single| cuts.iter().map(move |flights| (single, flights)))
        {
            let (mut fits, fitter) =
                fit_flights(Evidence { single, ..evidence.clone() }, forces, flights);
            if fits.iter().any(|fit| fit.fits) {
                fits.retain(|fit| fit.fits);
                return Some((fits, fitter, true));
            } else if forces == Forces::LINEAR {
                nearest = best_of(&fits).map(|fit| (vec![fit.clone()], fitter, false)).or(nearest);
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
    as_measured.map(|(fits, fitter)| (fits, fitter, true)).or(nearest).or_else(|| {
        let (fits, fitter) = fit_flights(evidence.clone(), Forces::LINEAR, cuts.last()?);
        Some((vec![best_of(&fits)?.clone()], fitter, false))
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

/// The median of the first bounces against gravity, and how far it may be off.
fn restitution(measured: &Measured) -> Option<[f64; 2]> {
    let contacts = measured.contacts().into_iter();
    let bounces = contacts.filter(|it| {
        measured.down.is_none_or(|(axis, _)| axis == it.axis)
            && it.speeds()[1] > 2.0 * it.uncertainty
    });
    let mut shares: Vec<[f64; 2]> =
        bounces.take(5).map(|it| [it.restitution(), it.uncertainty / it.speeds()[0]]).collect();
    shares.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let [share, uncertainty] = *shares.get(shares.len() / 2)?;
    Some([share, uncertainty.max((shares[shares.len() - 1][0] - shares[0][0]) / 2.0)])
}

fn help(found: &Identification, log: &Log, has_gravity: bool) -> Vec<Note> {
    let Some((best, others)) = found.candidates.split_first() else {
        let advice = match log.hz {
            _ if has_gravity => Note::new("try without giving gravity"),
            None if !found.even => {
                Note::new("if the steps are fixed and only the clock jitters, pass")
                    .suggest(Setting::TimeColumn, "none")
                    .suggest(Setting::Hz, found.hz.round().max(1.0))
            }
            None => Note::new("if the loop takes several steps a row, give its rate with")
                .suggest(Setting::Hz, "N"),
            Some(_) => Note::new("check that the rate given is that of the physics steps"),
        };
        return vec![advice, Note::new("thrust and per-axis drag are not fitted")];
    };
    let rivals =
        || others.iter().filter(|rival| rival.group == best.group && found.noise.is_none());
    let differ = |a: f64, b: f64, within: f64| (a - b).abs() > within;
    let pulls_otherwise = |it: &Candidate| {
        it.gravity
            .iter()
            .zip(&best.gravity)
            .any(|(a, b)| differ(*a, *b, it.gravity_uncertainty + best.gravity_uncertainty))
    };
    let damps_otherwise = |it: &Candidate| {
        differ(
            it.damping.unwrap_or(-1.0),
            best.damping.unwrap_or(-1.0),
            it.damping_uncertainty + best.damping_uncertainty,
        )
    };
    let notes = [
        (!has_gravity && rivals().any(pulls_otherwise)).then(|| Note::new("to separate those whose gravity differs, give it with").suggest(Setting::Gravity, "X,Y")),
        (found.even && rivals().any(damps_otherwise)).then(|| Note::new("a log at a second frame rate would separate those whose damping differs: the right rule's stays the same")),
        (log.velocity.is_empty() && rivals().count() > 0).then(|| Note::new("logging the velocity too would show whether the move comes before or after it changes")),
    ];
    notes.into_iter().flatten().collect()
}
