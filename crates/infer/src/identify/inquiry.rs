//! From a log to its candidates, and what would narrow them.

use std::borrow::Cow;

use truearc_log::Log;
use truearc_message::digits::brief;
use truearc_message::error::Error;
use truearc_message::note::Note;
use truearc_message::setting::Setting;

use super::fit::{Agreement, best_of};
use super::identification::Identification;
use super::model::{Evidence, FEWEST_ROWS, MOST_STEPS};
use super::options::IdentifyOptions;
use super::ranking::{self, Candidate};
use super::search::{self, search};
use super::{clamp, coverage, measured};
use crate::observations::{per_second, with_positions};
use crate::segments::{Frames, Segments};
use crate::steps::Pace;

/// Lists a log's phases, and fits every rule to its flights.
///
/// # Errors
///
/// If the log is too short, the body never moves, or a setting does not suit the log.
pub fn identify(log: &Log, options: &IdentifyOptions) -> Result<Identification, Error> {
    let (is_summed, log) = (log.position.is_empty(), &*with_positions(log));
    let gravity = options.gravity_for(log)?;
    if let Some(noise) = options.noise.filter(|noise| !(1e-100..1e100).contains(noise)) {
        return Err(Error::invalid(format!("the noise must be above 0, not {noise}")));
    }
    let usable = log.rows.iter().take_while(|row| row.is_finite()).count();
    if usable < FEWEST_ROWS {
        let cause = log
            .rows
            .get(usable)
            .map_or(String::new(), |row| format!(" before line {}, which is not finite", row.line));
        return Err(Error::invalid(format!(
            "a fit needs {FEWEST_ROWS} rows or more, and the log has {usable}{cause}"
        )));
    } else if log.rows[..usable].iter().all(|row| row.position == log.rows[0].position) {
        return Err(Error::invalid("the body never moves, so there is nothing to fit"));
    }
    let frames = Frames::of(log, 0..usable);
    if frames.is_stepped() && log.hz.is_none() {
        let mut found = identify(&frames.by_step(), options)?;
        found.warnings.push(Note::new(format!(
            "the rows repeat between steps, so they were read as a fixed step of {} Hz, drawn at {} Hz",
            brief(found.hz),
            brief(frames.drawn_hz)
        )));
        return Ok(found);
    }
    let steps = match log.hz {
        None => Pace::of(log),
        // A given rate is believed over a clock that jitters.
        Some(hz) => Pace {
            even: true,
            ..Pace::at(log, hz).ok_or_else(|| {
                Error::invalid(format!(
                    "some rows are less than a step apart at {hz} Hz, or very many steps"
                ))
            })?
        },
    };
    let mut warnings = log.warnings().to_vec();
    let log = per_second(log, steps.hz, &mut warnings);
    let (is_per_frame, log) = (matches!(log, Cow::Owned(_)), &*log);
    let measured = Segments::new(log, gravity, options.noise);
    let plateau = clamp::plateau(log, &log.rows[..usable.min(4 * MOST_STEPS as usize)]);
    let cuts = search::cuts(&measured, &steps, usable, plateau.as_ref().map(|it| &it.rows));
    let evidence = Evidence {
        log,
        steps: &steps,
        flights: Vec::new(),
        gravity,
        single: true,
        noise: options.noise,

        is_summed,
        is_measured: measured.is_measured,
    };
    let (mut fits, fitter, agreement) = search(&evidence, &cuts)
        .ok_or_else(|| Error::invalid("the log has no flight that can be fitted"))?;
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
        explained: if is_found {
            coverage::explained(&fits[0], &fitter.evidence, &measured)
        } else {
            0.0
        },
        start_time: flights[0].start_time,
        end_time: log.rows[cap.map_or(main.end, |cap| cap.rows.end) - 1].time,
        clamp,
        restitution,
        restitution_uncertainty,
        phases: measured.phases(),
        down: measured.down,
        help: Vec::new(),
        log: log.summary().to_owned(),
        warnings,
    };
    found.help = help(&found, log, gravity.is_some());
    Ok(found)
}

/// The median of the first bounces against gravity, and how far it may be off.
fn restitution(measured: &Segments) -> Option<[f64; 2]> {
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
