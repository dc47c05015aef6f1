//! Tries each standard of evidence in turn, until an account is believed.

use std::cmp::Reverse;

use truearc_measure::findings::{Cause, Diagnosis};

use super::case::Case;
use super::contacts;
use super::evidence::{Evidence, Standard};
use super::game::Game;
use super::knob::{Fault, Knob};
use super::search::Account;
use crate::joined::joined;
use crate::phases::Measured;
use crate::steps::Pace;

/// The cause, and the last row that a loop without bugs reproduces.
pub(crate) fn diagnose(case: &Case, measured: &Measured) -> (Option<Diagnosis>, usize) {
    let standards = match (case.log.velocity.is_empty(), case.velocity_tolerance) {
        (_, Some(_)) => &[Standard::Exact][..],
        (true, _) => &[Standard::Positions, Standard::Near],
        (false, _) => &[Standard::Exact, Standard::Positions, Standard::Near],
    };
    let (mut partial, mut departure): (Option<Diagnosis>, usize) = (None, 0);
    let mut furthest: Vec<Account> = Vec::new();
    for &standard in standards {
        let rates = Pace::rates(case.log, case.scenario.hz()).into_iter();
        let all: Vec<Evidence> =
            rates.filter_map(|hz| Evidence::fitting(case, hz, standard)).collect();
        if let Some(rounding) =
            all.first().filter(|_| standard != Standard::Near).and_then(Evidence::rounding)
        {
            return (Some(rounding), 0);
        }
        // Leaving out the velocity helps only if that is where the last search stopped.
        let is_stuck = |(evidence, it): (&Evidence, &Account)| {
            evidence.reach(&it.game, it.reach + 1) <= it.reach
        };
        if standard == Standard::Positions
            && !furthest.is_empty()
            && all.iter().zip(&furthest).all(is_stuck)
        {
            continue;
        }
        let correct: Vec<Account> = all.iter().map(Evidence::best_correct).collect();
        let tried = || all.iter().zip(&correct);
        departure = correct
            .iter()
            .filter(|_| standard != Standard::Near)
            .map(|it| it.reach)
            .fold(departure, usize::max);
        let sound = tried().find(|(evidence, correct)| evidence.is_whole(correct));
        let mut whole = sound.and_then(|(evidence, correct)| evidence.explain(correct));
        for (evidence, correct) in tried() {
            if whole.is_some() {
                break;
            }
            let suffices =
                |account: &Account| evidence.is_whole(account) && evidence.is_credible(account);
            let accounts = evidence.with_bugs(correct, suffices);
            furthest.extend(accounts.iter().chain([correct]).max_by_key(|it| it.reach).cloned());
            let simplest =
                accounts.iter().filter(|it| suffices(it)).min_by_key(|it| complexity(&it.game));
            whole = simplest.and_then(|account| evidence.explain(account));
            if whole.is_none() && standard != Standard::Near {
                let fair = accounts.iter().filter(|it| evidence.is_fair_part(it));
                let best = fair.min_by_key(|it| {
                    (complexity(&it.game).1, Reverse(it.reach), complexity(&it.game))
                });
                let longer = |new: &Diagnosis| {
                    partial.as_ref().is_none_or(|old| new.lines[1] > old.lines[1])
                };
                partial =
                    best.and_then(|account| evidence.explain(account)).filter(longer).or(partial);
            }
        }
        // What reproduces a part to its last digit outweighs what only comes near to the whole.
        let agrees = |it: &Diagnosis| {
            standard != Standard::Near || partial.as_ref().is_none_or(|part| part.cause == it.cause)
        };
        if let Some(whole) = whole.filter(agrees) {
            return (Some(whole), departure);
        }
    }
    (partial.or_else(|| contacts::measure(case, measured, departure)), departure)
}

/// Its count of bugs, of those with a fitted number, and of fitted vectors.
fn complexity(game: &Game) -> (usize, usize, usize) {
    let count = |test: fn(&Fault) -> bool| game.faults.iter().filter(|fault| test(fault)).count();
    let is_loose = |fault: &Fault| {
        fault.knob.unknowns()[1] && !matches!(fault.knob, Knob::Coordinates(it) if !it.scales)
    };
    (game.faults.len(), count(|fault| !fault.is_sharp()), count(is_loose))
}

impl<'a> Evidence<'a> {
    /// Numbers that are not f32 may still have come from f32 arithmetic, by way of a change of unit.
    /// That is allowed for unless it would blur the failure.
    fn fitting(case: &'a Case, hz: f64, standard: Standard) -> Option<Self> {
        let single = Self::new(case, hz, standard, true)?;
        let part = usize::from(case.velocity_tolerance.is_some());
        let is_clear =
            case.errors().zip(&single.noise).any(|(error, noise)| error > 100.0 * noise[part]);
        if is_clear || case.log.position.precision.single || standard == Standard::Near {
            return Some(single);
        }
        Self::new(case, hz, standard, false)
    }

    fn rounding(&self) -> Option<Diagnosis> {
        let part = usize::from(self.case.velocity_tolerance.is_some());
        let noise = self.noise.iter().map(|noise| noise[part]).fold(0.0, f64::max);
        let error = self.case.errors().fold(0.0, f64::max);
        (error <= noise && self.rows.len() == self.case.log.rows.len()).then_some(())?;
        let float = if self.case.log.position.precision.single { "f32" } else { "f64" };
        let finding =
            format!("rounding: the error is no more than a correct loop in {float} can gather");
        let fix = format!("tolerance = {:.0e}", 2.0 * error);
        let cause = Diagnosis::new(Cause::Rounding, finding, "widen the tolerance", fix);
        joined(vec![cause], self.rows, self.rows.len())
    }
}
