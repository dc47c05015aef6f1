//! Carries one loop as far into the log as it will go, by its numbers and by its style.

use std::cmp::Reverse;

use truearc_log::Motion;

use super::edit::Reading;
use super::evidence::Evidence;
use super::hypothesis::{Hypothesis, Trial};
use super::style::Style;

/// How many loops are worked on further, of those that a step of the search finds.
pub const BEAM: usize = 8;
/// Two styles are the same here if they agree to this share, so many rows after a departure.
const SAME_PATH: f64 = 1e-7;
const ROWS_TO_DIFFER: usize = 4;
/// A known number is tried if the fitted one is within this share of it.
const NEAR_KNOWN: f64 = 0.1;

/// Work on the rows before `limit`, which stops when the evidence has seen `most_work` in all.
#[derive(Clone, Copy)]
pub struct Refiner<'a> {
    pub evidence: &'a Evidence<'a>,
    pub limit: usize,
    pub most_work: usize,
}

impl Refiner<'_> {
    pub fn has_budget(&self) -> bool {
        self.evidence.spent.get() < self.most_work
    }

    /// The same with only a share of the work that is left.
    pub fn with_share(self, share: f64) -> Self {
        let spent = self.evidence.spent.get();
        Self {
            most_work: spent + (share * self.most_work.saturating_sub(spent) as f64) as usize,
            ..self
        }
    }

    pub fn trial(&self, hypothesis: Hypothesis) -> Trial {
        Trial { reach: self.evidence.reach(&hypothesis, self.limit), hypothesis }
    }

    fn fitted(&self, hypothesis: &Hypothesis, rows: usize) -> Option<Trial> {
        Some(self.trial(self.evidence.fit(hypothesis, rows.min(self.limit), self.most_work)?))
    }

    /// Refits a loop's numbers for as long as that carries it further, from the row `from`.
    pub fn measure(&self, hypothesis: Hypothesis, from: usize) -> Trial {
        let (mut best, mut is_fitted) = (self.trial(hypothesis), false);
        while (best.reach < self.limit || !is_fitted) && self.has_budget() {
            let known = best.reach.max(from);
            // The first rows that depart may say too little to move a fit.
            let windows = [known + 3, known + known / 4 + 8].into_iter();
            let mut fits = windows.filter_map(|rows| self.fitted(&best.hypothesis, rows));
            let is_better = |it: &Trial| it.reach > best.reach || it.reach == self.limit;
            let Some(better) = fits.find(is_better) else { break };
            (best, is_fitted) = (better, true);
        }
        best
    }

    /// A loop, and the same in each style that differs in one choice, the furthest first. Those that
    /// depart before `least`, or do as an earlier one does just after this departure, are left out.
    pub fn restyled(&self, own: &Trial, least: usize, most: usize) -> Vec<Trial> {
        let (evidence, hypothesis) = (self.evidence, &own.hypothesis);
        let (has_drag, time) = (evidence.has_edited_drag(hypothesis), evidence.row(own.reach).time);
        let styles = evidence.baseline.neighbours(&hypothesis.style, has_drag, time);
        let mut tried = vec![own.clone()];
        for style in styles.into_iter().take_while(|_| self.has_budget()) {
            let trial = self.trial(hypothesis.in_style(style));
            if trial.reach == self.limit {
                return vec![trial];
            }
            tried.extend(Some(trial).filter(|it| it.reach >= least));
        }
        tried.sort_by_key(|it| Reverse(it.reach));
        let (mut kept, mut ends) = (Vec::new(), Vec::<Motion>::new());
        for trial in tried {
            if kept.len() == most || !kept.is_empty() && !self.has_budget() {
                break;
            }
            let end = evidence.end(&trial.hypothesis, own.reach + ROWS_TO_DIFFER);
            let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= SAME_PATH * (1e-3 + a.abs());
            if !ends.iter().any(|it| it.as_flattened().iter().zip(end.as_flattened()).all(is_near))
            {
                ends.push(end);
                kept.push(trial);
            }
        }
        kept
    }

    /// Varies a loop's style for as long as that carries it further.
    pub fn climb(&self, mut best: Trial) -> Trial {
        while best.reach < self.limit && self.has_budget() {
            // Under another style a fitted number is a little off, until it is fitted again.
            let hopeful = if best.hypothesis.is_fitted() {
                let near = self.restyled(&best, best.reach / 3, BEAM).into_iter();
                near.map(|it| self.measure(it.hypothesis, best.reach)).collect()
            } else {
                self.restyled(&best, best.reach + 1, 1)
            };
            let furthest = hopeful.into_iter().min_by_key(|it| Reverse(it.reach));
            let Some(better) = furthest.filter(|it| it.reach > best.reach) else { break };
            best = better;
        }
        best
    }

    /// The cheapest of a loop's steppings that reproduces `reach` rows. The order of a frame's
    /// operations may stand in for a part of a number: gravity before the drag, and a little less
    /// after it, give the same log.
    fn restepped(&self, hypothesis: &Hypothesis, reach: usize) -> Option<Trial> {
        let (evidence, own) = (self.evidence, &hypothesis.style);
        let all = |style: &Style| {
            evidence.baseline.restepped(style, evidence.has_edited_drag(hypothesis))
        };
        let mut styles = [vec![own.clone()], all(own)].concat();
        if own.gravity_first {
            styles.extend(all(&Style { gravity_first: false, ..own.clone() }));
        }
        let affordable = styles.into_iter().take_while(|_| self.has_budget());
        let tried = affordable.map(|style| self.measure(hypothesis.in_style(style), 0));
        let misses = |it: &Hypothesis| evidence.miss_bits(it, reach).pop().unwrap_or(0.0);
        let price = |it: Trial| (it.hypothesis.bits() + misses(&it.hypothesis), it);
        let priced = tried.filter(|it| it.reach >= reach).map(price);
        priced.min_by(|a, b| b.1.reach.cmp(&a.1.reach).then(a.0.total_cmp(&b.0))).map(|it| it.1)
    }

    /// A loop, and the same with known numbers for its fitted ones where those reproduce as much.
    pub fn with_known_numbers(&self, trial: Trial) -> Vec<Trial> {
        let refitted = self.fitted(&trial.hypothesis, trial.reach);
        let mut all = vec![refitted.filter(|it| it.reach >= trial.reach).unwrap_or(trial)];
        for at in 0..all[0].hypothesis.edits.len() {
            let free = all.iter().filter(|it| it.hypothesis.edits[at].is_free);
            let known: Vec<Trial> = free.flat_map(|it| self.with_known_number(it, at)).collect();
            all.extend(known);
        }
        if all.len() == 1 && all[0].reach == self.limit {
            all.extend(self.restepped(&all[0].hypothesis, self.limit));
        }
        all
    }

    fn with_known_number(&self, Trial { hypothesis, reach }: &Trial, at: usize) -> Vec<Trial> {
        let (evidence, hz) = (self.evidence, hypothesis.style.clock.hz);
        let fitted = hypothesis.edits[at].number;
        let doubt = 3.0 * fitted.uncertainty.min(fitted.value.abs());
        // An uneven frame's length is known only to the digits of two times.
        let timing =
            if evidence.frames.are_even() { 0.0 } else { 4.0 * evidence.case.log.time_error * hz };
        let mut found = Vec::new();
        for known in evidence.known_edits(&hypothesis.edits[at], hz) {
            let off = (known.number.value - fitted.value).abs();
            // A push that ends within one frame, or never shows, gives only a bound on its number.
            let is_extreme = matches!(known.reading, Some(Reading::Tuned(1.0) | Reading::Absent));
            if !is_extreme && off > NEAR_KNOWN * known.number.value.abs() + doubt {
                continue;
            }
            let mut hypothesis = hypothesis.clone();
            hypothesis.edits[at] = known;
            if let Some(exact) = self.restepped(&hypothesis, *reach) {
                found.push(self.climb(exact));
            } else if off < timing * fitted.value.abs() {
                hypothesis.edits[at].number = fitted;
                found.push(Trial { hypothesis, reach: *reach });
            }
        }
        found
    }
}
