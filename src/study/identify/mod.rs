//! Finds a log's phases, and the rules that could have made its flights, each with its constants.

mod clamp;
mod fit;
mod fitted_scenario;
mod measured;
mod model;
mod ranking;
mod search;
mod typed;

use std::borrow::Cow;

use serde::Serialize;

use super::StudyError;
use super::observations::per_second;
use super::phases::{Measured, Phase};
use super::steps::Pace;
use crate::IntoVector;
use crate::log::{Log, LogError, Note, Setting};
use clamp::SpeedLimit;
use fit::best_of;
use model::Evidence;
pub use ranking::Candidate;
use search::{Agreement, search};

/// The fewest rows that say more than a fit's own unknowns.
const FEWEST_ROWS: usize = 6;
/// How many steps of one flight are fitted. Every rule is replayed over them some hundred times.
const MOST_STEPS: u64 = 5000;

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
    pub(crate) nearest: Option<Candidate>,
    /// The loop's rate; if its steps are uneven, their mean rate.
    pub hz: f64,
    /// Whether the steps are even.
    pub(crate) even: bool,
    /// The distance that printing, the game's own roundings or the noise account for.
    pub(crate) precision: f64,
    /// The standard deviation of a position, if the log was fitted as measured data.
    pub noise: Option<f64>,
    /// How far an estimated noise may be off.
    pub(crate) noise_uncertainty: Option<f64>,
    /// Whether the misses of measured data follow a pattern, so that the law is only near the truth.
    /// Each uncertainty then covers a fit of either half of the flight.
    pub rough: bool,
    /// The first and last line of each flight that was fitted, the main one first.
    pub(crate) lines_fitted: Vec<[usize; 2]>,
    /// When the main flight's starting state applies, on the log's clock.
    pub(crate) start_time: f64,
    /// A limit on the speed.
    pub(crate) clamp: Option<SpeedLimit>,
    /// The share of its speed that the body keeps in its first bounces.
    pub restitution: Option<f64>,
    /// How far it may be off.
    pub restitution_uncertainty: Option<f64>,
    /// What the body does, line by line.
    pub phases: Vec<Phase>,
    /// What would narrow the result, or give one.
    pub(crate) help: Vec<Note>,
    /// How the log was understood.
    pub(crate) log: String,
    /// The log's warnings, and the fit's own.
    pub warnings: Vec<Note>,
    /// The time of the last row that the main flight's scenario covers.
    #[serde(skip)]
    end_time: f64,
}

impl Identification {
    /// From now on, prints each suggested setting this way.
    #[cfg(feature = "cli")]
    pub(crate) fn spell_with(&mut self, spelling: crate::note::Spelling) {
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
    let cuts = search::cuts(&measured, &steps, usable, plateau.as_ref().map(|it| &it.rows));
    let evidence = Evidence {
        log,
        steps: &steps,
        flights: Vec::new(),
        gravity,
        single: true,
        noise: options.noise,
    };
    let (mut fits, fitter, agreement) = search(&evidence, &cuts)
        .ok_or_else(|| LogError::new("the log has no flight that can be fitted"))?;
    let (flights, noise) = (&fitter.evidence.flights, fitter.evidence.noise);
    let is_found = agreement != Agreement::None;
    if is_found && noise.is_some() {
        warnings.extend(measured::allow_for_clock(&mut fits, log, &flights[0].rows));
    }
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
        rough: agreement == Agreement::Rough,
        lines_fitted: flights
            .iter()
            .map(|it| [it.range.start, it.range.end - 1].map(|row| log.rows[row].line))
            .collect(),
        start_time: flights[0].start_time,
        end_time: log.rows[cap.map_or(main.end, |cap| cap.rows.end) - 1].time,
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
