//! Where to put the bursts, and what they amount to.

use std::mem::discriminant;

use truearc_message::digits::brief;

use super::burst::{Burst, Subject, Term};
use super::law::Law;
use super::padding::{Effect, effects};
use super::wording::diagnosis;
use crate::fault::Fault;
use crate::game::Game;
use crate::quantity::Quantity;
use crate::runs::Runs;

/// The most terms that are named at once. Each costs some runs.
const MOST_TERMS: usize = 3;
/// A step is tried again this much later, in seconds, to see whether it is a constant.
const LATER: f64 = 0.1;
/// An effect of this many times the print's last digit needs no second attempt.
const SURE: f64 = 200.0;
/// Two constants within this share are one.
const SAME: f64 = 0.02;

#[derive(Default)]
pub struct Outcome<'a> {
    pub faults: Vec<Fault<'a>>,
    /// What instants do that frames of the lengths that matter do not.
    pub remark: Option<String>,
    /// Whether the game lengthens instants, so that they show nothing.
    pub has_floor: bool,
}

/// `None` if the game cannot be given instants.
pub fn search<'a>(runs: &'a Runs, game: &mut dyn Game) -> Option<Outcome<'a>> {
    let Some(effects) = effects(runs, game).ok()? else {
        return Some(Outcome { has_floor: true, ..Outcome::default() });
    };
    let Some(first) = effects.first() else { return Some(Outcome::default()) };
    if !effects.iter().any(|it| it.matters) {
        let remark = format!(
            "{} changes in frames of almost no length, which does not show at {} to {} Hz",
            first.quantity.quoted(),
            brief(runs.rates[0]),
            brief(runs.rates[runs.fastest])
        );
        return Some(Outcome { remark: Some(remark), ..Outcome::default() });
    }
    let (mut terms, mut seen) = (Vec::<Term>::new(), Vec::new());
    let Attempts { clearest, have_effect } = attempts(runs, game, first);
    if let Some((term, burst)) = clearest {
        seen.extend(burst.edited().iter().map(|it| it.column));
        let is_axis =
            |it: &&Quantity| it.is_beside(term.quantity) && it.column != term.quantity.column;
        let axes =
            burst.edited().into_iter().filter(|it| is_axis(it) && term.subject == Subject::Value);
        terms.push(term);
        terms.extend(
            axes.filter_map(|it| burst.edit(it))
                .filter(|it| discriminant(&it.law) == discriminant(&term.law)),
        );
    }
    // What is edited at another time is another term. What merely follows the first is not.
    for effect in effects.iter().filter(|it| it.matters) {
        let is_done =
            terms.len() >= MOST_TERMS || terms.iter().any(|it| it.subject == Subject::Loop);
        let time = effect.edited_at.filter(|_| !is_done && !seen.contains(&effect.quantity.column));
        let Some(burst) = time.and_then(|time| Burst::at(runs, game, runs.tuned, time)) else {
            continue;
        };
        seen.extend(burst.edited().iter().map(|it| it.column));
        let is_new = |term: &Term| !terms.iter().any(|it| is_same(it.law, term.law));
        match burst.edit(effect.quantity) {
            Some(term) if term.subject == Subject::Loop => terms = vec![term],
            Some(Term { law: Law::Wave | Law::Factor { is_whole: false, .. }, .. }) => {}
            term => terms.extend(term.filter(is_new)),
        }
    }
    let mut fault = |term: &Term<'a>| {
        let effect = effects.iter().find(|it| it.quantity.column == term.quantity.column);
        let is_constant = !effect.is_some_and(|it| it.turns) && is_constant(runs, game, term);
        let time = effect.map_or(term.time, |it| it.onset.min(term.time));
        Fault::named(term.quantity, time, diagnosis(runs, term, is_constant))
    };
    let mut faults: Vec<Fault> = terms.iter().map(&mut fault).collect();
    // With no effect at once, it is a sound game that magnifies its last digits.
    if faults.is_empty() && have_effect {
        let large = effects.iter().find(|it| it.matters && (it.is_large || it.edited_at.is_some()));
        faults.extend(large.map(|it| Fault {
            quantity: it.quantity,
            time: it.onset,
            diagnosis: None,
        }));
    }
    Some(Outcome { faults, ..Outcome::default() })
}

#[derive(Default)]
struct Attempts<'a> {
    clearest: Option<(Term<'a>, Burst<'a>)>,
    have_effect: bool,
}

/// A term may have ended by the time that it shows, or be too faint at first.
fn attempts<'a>(runs: &'a Runs, game: &mut dyn Game, effect: &Effect<'a>) -> Attempts<'a> {
    let frame = runs.rates[0].recip();
    let times = [
        effect.onset,
        effect.onset - frame,
        effect.height,
        effect.onset + LATER,
        effect.onset - 3.0 * frame,
    ];
    let mut found = Attempts::default();
    // Long frames go further past a limit, and leave more of a short timer.
    let slowest = times[..3].iter().map(|&time| (0, time)).filter(|_| runs.tuned > 0);
    for (rate, time) in
        times.map(|time| (runs.tuned, time)).into_iter().chain(slowest).filter(|it| it.1 > 0.0)
    {
        let Some(burst) = Burst::at(runs, game, rate, time) else { continue };
        found.have_effect |= burst.acts_at_once();
        let Some(term) = read(&burst, game) else { continue };
        let is_sure = term.clarity > SURE;
        if is_sure || found.clearest.as_ref().is_none_or(|it| it.0.clarity < term.clarity) {
            found.clearest = Some((term, burst));
        }
        if is_sure {
            break;
        }
    }
    found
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
        let burst = Burst::at(runs, game, term.rate, time)?;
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
