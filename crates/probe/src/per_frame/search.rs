//! Where to put the bursts, and what they amount to.

use truearc_message::digits::brief;
use truearc_message::error::Result;

use super::burst::{Burst, Subject, Term};
use super::law::Law;
use super::padding::{Effect, effects};
use super::wording::diagnosis;
use crate::fault::Fault;
use crate::game::Game;
use crate::runs::Runs;

/// The most terms that are named at once. Each costs some runs.
const MOST_TERMS: usize = 3;
/// A step is tried again this much later, in seconds, to see whether it is a constant.
const LATER: f64 = 0.1;
/// Two constants within this share are one.
const SAME: f64 = 0.02;

#[derive(Default)]
pub struct Outcome<'a> {
    pub faults: Vec<Fault<'a>>,
    /// What instants do that frames of the lengths that matter do not.
    pub remark: Option<String>,
}

/// # Errors
///
/// If the game cannot take instants.
pub fn search<'a>(runs: &'a Runs, game: &mut dyn Game) -> Result<Outcome<'a>> {
    let effects = effects(runs, game)?;
    let Some(first) = effects.first() else { return Ok(Outcome::default()) };
    if !effects.iter().any(|it| it.matters) {
        let remark = format!(
            "{} changes in frames of almost no length, which does not show at {} to {} Hz",
            first.quantity.quoted(),
            brief(runs.rates[0]),
            brief(runs.rates[runs.fastest])
        );
        return Ok(Outcome { faults: Vec::new(), remark: Some(remark) });
    }
    let (mut terms, mut seen) = (Vec::<Term>::new(), Vec::new());
    if let Some((term, burst)) = term_of(runs, game, first) {
        seen.extend(burst.edited().iter().map(|it| it.column));
        terms.push(term);
    }
    // What is edited at another time is another term. What merely follows the first is not.
    for effect in effects.iter().filter(|it| it.matters) {
        let is_done =
            terms.len() >= MOST_TERMS || terms.iter().any(|it| it.subject == Subject::Loop);
        let time = effect.edited_at.filter(|_| !is_done && !seen.contains(&effect.quantity.column));
        let Some(burst) = time.and_then(|time| Burst::at(runs, game, time)) else { continue };
        seen.extend(burst.edited().iter().map(|it| it.column));
        let is_new = |term: &Term| !terms.iter().any(|it| is_same(it.law, term.law));
        terms.extend(burst.edit(effect.quantity).filter(is_new));
    }
    let mut fault = |term: &Term<'a>| {
        let time = effects
            .iter()
            .find(|it| it.quantity.column == term.quantity.column)
            .map_or(term.time, |it| it.onset);
        Fault::named(
            term.quantity,
            time.min(term.time),
            diagnosis(term, is_constant(runs, game, term), runs.tuned_hz()),
        )
    };
    let mut faults: Vec<Fault> = terms.iter().map(&mut fault).collect();
    if faults.is_empty() {
        let large = effects.iter().find(|it| it.is_large && it.matters);
        faults.extend(large.map(|it| Fault {
            quantity: it.quantity,
            time: it.onset,
            diagnosis: None,
        }));
    }
    Ok(Outcome { faults, remark: None })
}

/// A term may have ended by the time that it shows, or be too faint at first.
fn term_of<'a>(
    runs: &'a Runs,
    game: &mut dyn Game,
    effect: &Effect<'a>,
) -> Option<(Term<'a>, Burst<'a>)> {
    let frame = runs.rates[0].recip();
    let times = [
        effect.onset,
        effect.onset - frame,
        effect.height,
        effect.onset + LATER,
        effect.onset - 3.0 * frame,
    ];
    times.into_iter().filter(|&it| it > 0.0).find_map(|time| {
        let burst = Burst::at(runs, game, time)?;
        Some((read(&burst, game)?, burst))
    })
}

fn read<'a>(burst: &Burst<'a>, game: &mut dyn Game) -> Option<Term<'a>> {
    let edited = burst.edited();
    if edited.is_empty() {
        return burst.hidden(game);
    }
    // A timer that runs out changes other numbers at once.
    let terms = edited.into_iter().filter_map(|it| burst.edit(it));
    terms.min_by_key(|it| (matches!(it.law, Law::Countdown), matches!(it.law, Law::Wave)))
}

fn is_same(a: Law, b: Law) -> bool {
    match (a, b) {
        (Law::Step { step: a, error, .. }, Law::Step { step: b, .. }) => {
            (a.abs() - b.abs()).abs() <= SAME * a.abs() + 2.0 * error
        }
        (Law::Factor { factor: a, error, .. }, Law::Factor { factor: b, .. }) => {
            (a - b).abs() <= SAME * (1.0 - a).abs() + 2.0 * error
        }
        _ => matches!((a, b), (Law::Countdown, _) | (_, Law::Countdown)),
    }
}

/// A step that changes with the state, as a spring's pull does, cannot be mended by one number.
fn is_constant(runs: &Runs, game: &mut dyn Game, term: &Term) -> bool {
    let mut again = |time: f64| {
        let burst = Burst::at(runs, game, time)?;
        if term.subject == Subject::Value { burst.edit(term.quantity) } else { burst.hidden(game) }
    };
    let times = [LATER, runs.tuned_hz().recip()].map(|later| term.time + later);
    let later = || {
        times
            .into_iter()
            .find_map(|time| again(time).filter(|it| matches!(it.law, Law::Step { .. })))
    };
    matches!(term.law, Law::Step { .. }) && { later }().is_some_and(|it| is_same(term.law, it.law))
}
