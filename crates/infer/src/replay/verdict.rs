//! Ranks the loops that a search finds, and names what all of the best have in common.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_model::rule::Rule;
use truearc_model::vector::length;

use super::edit::{Change, Edit, UNLISTED, is_share, size};
use super::evidence::Evidence;
use super::hypothesis::{Hypothesis, Trial};
use super::remainder::Remainder;
use super::style::Style;
use crate::joined::joined;
use crate::score::{self, MARGIN};

/// How many rows choose among loops that reproduce them all.
const ROWS_RANKED: usize = 1000;
const MOST_RANKED: usize = 24;
/// The work of listing the rules that match, in frames.
const WORK_FOR_RULES: usize = 250_000;
/// A loop that is within this of the best is mentioned, if it has no more fitted numbers.
const WORTH_A_MENTION: f64 = 3.0 * MARGIN;

impl Evidence<'_> {
    /// Whether so many rows are most of the log, and include every one that fails.
    pub fn covers_the_failure(&self, reach: usize) -> bool {
        let mut rest = self.case.errors().skip(reach);
        reach > self.case.failure
            && 2 * reach > self.rows.len()
            && rest.all(|error| error <= self.case.allowed())
    }

    /// The likelier loops with their description lengths, the shortest first. There is at least one.
    pub fn ranked(&self, trials: Vec<Trial>, remainder: &Remainder) -> Vec<(f64, Trial)> {
        let priced = trials.into_iter().map(|it| (remainder.bits(&it), it));
        let mut all: Vec<(f64, Trial)> = priced.collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all.truncate(all.partition_point(|it| it.0 < all[0].0 + UNLISTED).clamp(1, MOST_RANKED));
        // Rows that a loop does not reproduce cost it what they cost the best of those that do. So
        // each pays only for what its own misses cost beyond that.
        let first = all.iter().map(|it| it.1.reach).min().unwrap_or(0);
        let sums = |(_, it): &(f64, Trial)| {
            self.miss_bits(&it.hypothesis, it.reach.min(first + ROWS_RANKED))
        };
        let misses: Vec<Vec<f64>> = all.iter().filter(|_| all.len() > 1).map(sums).collect();
        for ((bits, _), own) in all.iter_mut().zip(&misses) {
            let row = own.len() - 1;
            *bits += own[row]
                - misses.iter().filter_map(|other| other.get(row)).fold(own[row], |a, &b| a.min(b));
        }
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all
    }

    /// The causes of the best loop that every loop near it has too.
    pub fn named(&self, ranked: &[(f64, Trial)]) -> Option<Diagnosis> {
        let near = score::nearest_to_best(ranked.iter().map(|(bits, trial)| (*bits, trial)));
        let (&(least, best), others) = near.split_first()?;
        let (best, rules) = self.with_best_rule(best);
        let mut causes = self.bugs(&best);
        let has_bugs = !causes.is_empty();
        for (_, other) in others {
            let theirs = self.bugs(other);
            causes.retain(|own| theirs.iter().any(|it| it.cause == own.cause));
        }
        if !has_bugs {
            causes = self.without_a_bug(&best, self.covers_the_failure(best.reach));
        }
        let fitted = |it: &Trial| it.hypothesis.edits.iter().filter(|it| it.is_fitted()).count();
        let mut seen: Vec<Cause> = causes.iter().map(|it| it.cause).collect();
        let alike = ranked.iter().filter(|(bits, it)| {
            has_bugs && *bits < least + WORTH_A_MENTION && fitted(it) <= fitted(&best)
        });
        for rival in alike.flat_map(|(_, it)| self.bugs(it)) {
            if !seen.contains(&rival.cause) {
                seen.push(rival.cause);
                let first = causes.first_mut()?;
                first.rivals.push(format!(
                    "{}; {} would tell",
                    rival.finding,
                    self.test_between(first.cause, rival.cause)
                ));
            }
        }
        (!causes.is_empty()).then_some(())?;
        let residual = Some(self.residual(&best.hypothesis, best.reach));
        let causes =
            causes.into_iter().map(|cause| Diagnosis { rules: rules.clone(), residual, ..cause });
        joined(causes.collect(), &self.case.log.rows, best.reach)
    }

    /// What would tell two causes apart.
    fn test_between(&self, one: Cause, other: Cause) -> &'static str {
        use Cause::*;
        let either = |causes: &[Cause]| causes.contains(&one) || causes.contains(&other);
        if either(&[WrongAxis]) {
            "a log that moves along another axis too"
        } else if either(&[UnitFactor, FrameOff]) && self.case.log.velocity.is_empty() {
            "a logged velocity"
        } else if either(&[WrongRate]) {
            "a log with a force in it"
        } else if either(&[MissingDt, ExtraDt, DampingPerStep, FrameTimer, TruncatedVelocity]) {
            "a log at another rate"
        } else {
            "a longer log, or more digits,"
        }
    }

    /// The rules that reproduce the log as well as any stepping does, and the loop under the first.
    fn with_best_rule(&self, trial: &Trial) -> (Trial, Vec<Rule>) {
        /// Residuals that are within this share of each other are as good.
        const AS_GOOD: f64 = 1.05;
        let (Trial { hypothesis, reach }, steppings) = (trial, &self.baseline.steppings);
        let rows = ROWS_RANKED.min(*reach);
        let with = |stepping| hypothesis.in_style(Style { stepping, ..hypothesis.style.clone() });
        let mut order: Vec<usize> = (0..steppings.len()).collect();
        order.sort_by_key(|&it| {
            Rule::all().position(|rule| Some(rule) == steppings[it].rule).unwrap_or(usize::MAX)
        });
        let most_work = self.spent.get() + WORK_FOR_RULES;
        let affordable = order
            .into_iter()
            .filter(|&it| it == hypothesis.style.stepping || self.spent.get() < most_work);
        let fitting = affordable.filter(|&it| rows > 0 && self.reach(&with(it), rows) == rows);
        let mut misses: Vec<(usize, f64)> =
            fitting.map(|it| (it, self.residual(&with(it), rows))).collect();
        let least = misses.iter().map(|it| it.1).fold(f64::INFINITY, f64::min);
        let last = rows.saturating_sub(1);
        let is_single = self.case.log.position.precision.single;
        let slack = if is_single {
            self.bounds[last].position / 10.0
        } else {
            1e-12 * length(self.rows[last].position)
        };
        misses.retain(|(_, miss)| *miss <= AS_GOOD * least + slack);
        let first =
            misses.first().filter(|it| it.0 != hypothesis.style.stepping).map(|it| with(it.0));
        let hypothesis =
            first.filter(|it| self.reach(it, *reach) == *reach).unwrap_or(hypothesis.clone());
        (
            Trial { hypothesis, reach: *reach },
            misses.iter().filter_map(|it| steppings[it.0].rule).collect(),
        )
    }

    /// A loop's bugs in words, the largest first.
    fn bugs(&self, trial: &Trial) -> Vec<Diagnosis> {
        let Trial { hypothesis, reach } = trial;
        if hypothesis.edits.is_empty() {
            return Vec::new();
        }
        let rows = (self.case.failure + 5 * ROWS_RANKED).min(*reach);
        let path = self.path(hypothesis, rows);
        let effect = |at: usize| {
            let mut without = hypothesis.clone();
            without.edits.remove(at);
            self.apart(&path, self.path(&without, rows))
        };
        let mut edits: Vec<(f64, &Edit)> =
            hypothesis.edits.iter().enumerate().map(|(at, it)| (effect(at), it)).collect();
        edits.sort_by(|a, b| b.0.total_cmp(&a.0));
        // A number that is a little off, or a ball put to rest, is not why a check fails: unless
        // there is nothing else, and the check would pass without it.
        let is_slight = |&(effect, edit): &(f64, &Edit)| {
            let is_loose = edit.is_fitted() || matches!(edit.change, Change::Threshold(_));
            is_loose
                && (effect < self.case.tolerance / 2.0 || self.is_only_a_formula(edit, hypothesis))
        };
        let is_all = edits.iter().all(is_slight) && self.covers_the_failure(*reach);
        if !is_all || !self.passes(&Hypothesis::sound(hypothesis.style.clone())) {
            edits.retain(|it| !is_slight(it));
        }
        edits.into_iter().map(|(_, edit)| self.describe(trial, edit)).collect()
    }

    /// Whether a share is as near to the scenario's as two formulas for it are to each other.
    fn is_only_a_formula(&self, edit: &Edit, hypothesis: &Hypothesis) -> bool {
        let Change::Constant(lines, _) = edit.change else { return false };
        let own = &self.baseline.game.statements[lines.first];
        let decay = size(own) / hypothesis.style.clock.hz;
        is_share(own.operation) && (edit.number.value - 1.0).abs() < (2.0 * decay).clamp(0.015, 0.1)
    }
}
