//! The cause of a failed check: measure the loop, name what was measured, and confirm it.
//!
//! `replay` plays a loop with any `style` and any `knob` turned. `search` measures the knobs where
//! the log departs from the replay. `readings` knows the values that have a name, and `wording`
//! says them. `belief` decides which account to trust; when none does, nothing is said.

mod belief;
mod candidates;
mod cause;
mod contacts;
mod coordinates;
mod evidence;
mod flight;
mod game;
mod knob;
mod naming;
mod ratio;
mod readings;
mod replay;
mod search;
mod sound;
mod style;
mod terms;
mod wording;

use std::cmp::Reverse;

use super::phases::Measured;
use super::steps::Pace;
use crate::log::{Log, Motion};
use crate::vector::length;
use crate::{Rule, Scenario};
pub use cause::{Cause, Diagnosis};
use evidence::{Evidence, Standard};
use game::Game;
use knob::{Fault, Knob};
use search::Account;
use style::{Habits, Stepping};

/// How many rows choose among the rules that reproduce a log.
const ROWS_RANKED: usize = 1000;

/// A time, and the state then.
type Moment = (f64, Motion);

/// A check that failed.
pub(super) struct Case<'a> {
    pub scenario: &'a Scenario,
    pub log: &'a Log,
    /// The exact motion at each row before any that is not finite.
    pub exact: &'a [Motion],
    /// The first row that failed, and the distance allowed.
    pub failure: usize,
    pub tolerance: f64,
    /// The velocity's tolerance, if that is what failed.
    pub velocity_tolerance: Option<f64>,
    /// Whether a run with these times and states would pass the same check.
    pub passes: &'a dyn Fn(&[Moment]) -> bool,
}

impl Case<'_> {
    /// The error at each row, in the quantity that failed.
    fn errors(&self) -> impl Iterator<Item = f64> {
        let part = usize::from(self.velocity_tolerance.is_some());
        let columns = [self.log.position, self.log.velocity][part];
        let pairs = self.log.rows.iter().zip(self.exact);
        pairs.map(move |(row, exact)| columns.distance(row.motion()[part], exact[part]))
    }

    fn allowed(&self) -> f64 {
        self.velocity_tolerance.unwrap_or(self.tolerance)
    }
}

/// The cause, and the last row that a loop without bugs reproduces.
pub(super) fn diagnose(case: &Case, measured: &Measured) -> (Option<Diagnosis>, usize) {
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

impl Fault {
    /// Whether it has no number that was free to fit.
    fn is_sharp(&self) -> bool {
        self.reading.is_some() || self.knob.unknowns() == [false; 2]
    }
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
        Diagnosis::joined(vec![cause], self.rows, self.rows.len())
    }

    /// The steppings that reproduce the log as well as any does, the best first.
    fn best_steppings(&self, account: &Account) -> Vec<Stepping> {
        let rows = account.reach.min(ROWS_RANKED);
        let with = |stepping| Game {
            style: Habits { stepping, ..account.game.style.clone() },
            ..account.game.clone()
        };
        let every = Rule::all()
            .map(Stepping::Rule)
            .chain(Stepping::all().filter(|it| !matches!(it, Stepping::Rule(_))));
        let fitting = every.filter(|it| it.base().fixed_hz().is_none_or(|hz| hz == self.hz));
        let fitting = fitting.map(with).filter(|game| self.reach(game, rows) == rows);
        let misses: Vec<(Stepping, f64)> =
            fitting.map(|game| (game.style.stepping, self.residual(&game, rows))).collect();
        let least = misses.iter().map(|(_, miss)| *miss).fold(f64::INFINITY, f64::min);
        let last = &self.rows[rows - 1];
        let single = self.case.log.position.precision.single;
        let slack =
            if single { self.noise[rows - 1][0] / 10.0 } else { 1e-12 * length(last.position) };
        misses
            .iter()
            .filter(|(_, miss)| *miss <= 1.05 * least + slack)
            .map(|(stepping, _)| *stepping)
            .collect()
    }

    fn passes(&self, game: &Game) -> bool {
        let path = self.path(game, self.rows.len());
        let run = self.rows.iter().map(|row| row.time).zip(path.iter().copied());
        path.len() == self.rows.len()
            && (self.case.passes)(&run.step_by(path.len().div_ceil(2000)).collect::<Vec<_>>())
    }

    /// Every cause in an account, the largest first.
    fn explain(&self, account: &Account) -> Option<Diagnosis> {
        let steppings = self.best_steppings(account);
        let mut account = account.clone();
        if let Some(&stepping) = steppings.first() {
            let game = Game {
                style: Habits { stepping, ..account.game.style.clone() },
                ..account.game.clone()
            };
            if stepping != account.game.style.stepping
                && self.reach(&game, account.reach) == account.reach
            {
                account.game = game;
            }
        }
        let (game, sound) = (&account.game, account.game.without_faults());
        let mut bugs: Vec<(f64, &Fault)> = game
            .faults
            .iter()
            .enumerate()
            .map(|(at, it)| (self.effect(&account, at), it))
            .collect();
        bugs.sort_by(|a, b| b.0.total_cmp(&a.0));
        // A number that is a little off, or a ball put to rest, is not why a check fails.
        let is_slight = |&(effect, fault): &(f64, &Fault)| {
            let decay = readings::stated_rate(self.case.scenario, fault.knob) / self.hz;
            let is_formula = fault.knob.is_share()
                && (fault.values[0] - 1.0).abs() < (2.0 * decay).clamp(0.015, 0.1);
            is_formula && !fault.is_sharp()
                || effect < self.case.tolerance / 2.0
                    && (!fault.is_sharp() || matches!(fault.knob, Knob::Threshold(_)))
        };
        if bugs.iter().any(is_slight) && (!bugs.iter().all(is_slight) || !self.passes(&sound)) {
            bugs.retain(|bug| !is_slight(bug));
        }
        let mut causes: Vec<Diagnosis> =
            bugs.iter().map(|(_, fault)| self.describe(&account, fault)).collect();
        causes.extend(self.without_a_bug(&account, causes.is_empty()));
        let rules: Vec<Rule> = steppings
            .iter()
            .filter_map(|it| if let Stepping::Rule(rule) = it { Some(*rule) } else { None })
            .collect();
        let residual = Some(self.residual(game, account.reach));
        let causes =
            causes.into_iter().map(|cause| Diagnosis { rules: rules.clone(), residual, ..cause });
        Diagnosis::joined(causes.collect(), &self.case.log.rows, account.reach)
    }
}
