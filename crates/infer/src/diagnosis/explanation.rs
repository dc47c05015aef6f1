//! From an account of a log to its causes.

use truearc_measure::findings::Diagnosis;
use truearc_model::rule::Rule;
use truearc_model::vector::length;

use super::evidence::Evidence;
use super::game::Game;
use super::knob::{Fault, Knob};
use super::readings;
use super::search::Account;
use super::style::{Habits, Stepping};
use crate::joined::joined;

/// How many rows choose among the rules that reproduce a log.
pub(super) const ROWS_RANKED: usize = 1000;

impl Evidence<'_> {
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

    pub(super) fn passes(&self, game: &Game) -> bool {
        let path = self.path(game, self.rows.len());
        let run = self.rows.iter().map(|row| row.time).zip(path.iter().copied());
        path.len() == self.rows.len()
            && (self.case.passes)(&run.step_by(path.len().div_ceil(2000)).collect::<Vec<_>>())
    }

    /// Every cause in an account, the largest first.
    pub(super) fn explain(&self, account: &Account) -> Option<Diagnosis> {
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
        joined(causes.collect(), &self.case.log.rows, account.reach)
    }
}
