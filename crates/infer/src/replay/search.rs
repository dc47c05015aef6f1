//! Finds the loops that may have made a log, and prices each.
//!
//! A loop is played until it departs from the log. Its style is varied first. Then each edit that
//! could act there is fitted to the rows so far, again and again while that carries it further.

use std::cmp::Reverse;

use truearc_loop::{Operation, Resolution};

use super::clock::Sampling;
use super::edit::{Change, Edit, Reading, UNNAMED};
use super::evidence::{Evidence, Standard};
use super::hypothesis::Hypothesis;
use super::remainder::Remainder;
use super::style::Style;
use crate::score::{CONSTANT, EDIT, MARGIN};

/// The work of one search, in frames, and its further work for each row of the log.
const BUDGET: usize = 1_000_000;
const BUDGET_A_ROW: usize = 5;
/// An edit is tried on this many rows past the departure, before the best go on to the end.
pub const TRIAL_ROWS: usize = 600;
const MOST_EDITS: usize = 3;
/// How many styles each edit is tried in, and how many loops are worked on further.
const MOST_STYLES: usize = 40;
const BEAM: usize = 8;
/// After this many rows, a number that they fix to this share is not the one that has gone wrong.
const ROWS_THAT_FIX: usize = 40;
const FIXED: f64 = 0.01;
/// A known number is tried if the fitted one is within this share of it.
const NEAR_KNOWN: f64 = 0.1;

/// A loop, and how many rows it reproduces.
#[derive(Clone, Debug)]
pub struct Trial {
    pub hypothesis: Hypothesis,
    pub reach: usize,
}

pub struct Search<'a> {
    evidence: &'a Evidence<'a>,
    /// The work at which it stops.
    most_work: usize,
}

impl<'a> Search<'a> {
    /// The first search of a log may work for longer than those at laxer standards.
    pub fn new(evidence: &'a Evidence<'a>, is_first: bool) -> Self {
        let share = if is_first { 1 } else { 3 };
        let budget = (BUDGET + BUDGET_A_ROW * evidence.rows.len()) / share;
        Self { evidence, most_work: evidence.spent.get() + budget }
    }

    fn has_budget(&self) -> bool {
        self.evidence.spent.get() < self.most_work
    }

    fn trial(&self, hypothesis: Hypothesis, limit: usize) -> Trial {
        Trial { reach: self.evidence.reach(&hypothesis, limit), hypothesis }
    }

    /// For each clock, the loop without a bug that reproduces most. The best is first.
    pub fn sound(&self) -> Vec<Trial> {
        let (evidence, rows) = (self.evidence, self.evidence.rows.len());
        let mut found: Vec<Trial> = Vec::new();
        for clock in evidence.frames.clocks(evidence.case.log, evidence.case.scenario.hz()) {
            if found.iter().any(|it| it.reach == rows) || !found.is_empty() && !self.has_budget() {
                break;
            }
            found.push(self.climb(self.trial(Hypothesis::sound(Style::new(clock)), rows), rows));
        }
        found.sort_by_key(|it| Reverse(it.reach));
        // Contacts magnify a rounding, so that only a rule's very bits follow a long run of them.
        let style = Style {
            has_own_float: true,
            gap_tie: 0,
            ..Style::new(found[0].hypothesis.style.clock)
        };
        let named = Resolution::ALL.into_iter().filter(|it| matches!(it, Resolution::Named(_)));
        let steppings =
            evidence.baseline.steppings.iter().enumerate().filter(|it| it.1.rule.is_some());
        for (stepping, resolution) in
            steppings.flat_map(|it| named.clone().map(move |way| (it.0, way)))
        {
            if found[0].reach == rows
                || !evidence.case.scenario.has_surfaces()
                || 2 * evidence.spent.get() > self.most_work
            {
                break;
            }
            let own = self
                .trial(Hypothesis::sound(Style { stepping, resolution, ..style.clone() }), rows);
            if own.reach == rows {
                found.insert(0, own);
            }
        }
        found
    }

    /// Refits a loop's numbers for as long as that carries it further, from the row `from`.
    fn measure(&self, hypothesis: Hypothesis, from: usize, limit: usize) -> Trial {
        let (mut best, mut is_fitted) = (self.trial(hypothesis, limit), false);
        while (best.reach < limit || !is_fitted) && self.has_budget() {
            let known = best.reach.max(from);
            // The first rows that depart may say too little to move a fit.
            let better = [known + 3, known + known / 4 + 8].into_iter().find_map(|rows| {
                let own = self.trial(
                    self.evidence.fit(&best.hypothesis, rows.min(limit), self.most_work)?,
                    limit,
                );
                (own.reach > best.reach || own.reach == limit).then_some(own)
            });
            let Some(better) = better else { break };
            (best, is_fitted) = (better, true);
        }
        best
    }

    /// A loop in each style that differs from its own in one choice, the furthest first. Those that
    /// depart before `least`, or do as an earlier one does just after this departure, are left out.
    fn restyled(
        &self,
        Trial { hypothesis, reach }: &Trial,
        least: usize,
        limit: usize,
    ) -> Vec<Trial> {
        let evidence = self.evidence;
        let (has_drag, time) = (evidence.has_edited_drag(hypothesis), evidence.row(*reach).time);
        let mut tried = vec![Trial { hypothesis: hypothesis.clone(), reach: *reach }];
        for style in evidence.baseline.neighbours(&hypothesis.style, has_drag, time) {
            let own = self.trial(hypothesis.in_style(style), limit);
            if own.reach == limit {
                return vec![own];
            } else if !self.has_budget() {
                break;
            }
            tried.extend(Some(own).filter(|it| it.reach >= least));
        }
        tried.sort_by_key(|it| Reverse(it.reach));
        let mut ends: Vec<Vec<f64>> = Vec::new();
        let is_new = |trial: &Trial| {
            let mut end = Vec::new();
            evidence.play(&trial.hypothesis, reach + 4, |row, seen| {
                if row + 1 == evidence.rows.len().min(reach + 4) {
                    end = seen.motion.concat();
                }
                true
            });
            let is_same = |other: &Vec<f64>| {
                other.iter().zip(&end).all(|(a, b)| (a - b).abs() <= 1e-7 * (1e-3 + a.abs()))
            };
            let is_new = !end.is_empty() && !ends.iter().any(is_same);
            ends.extend(is_new.then_some(end));
            is_new
        };
        let (first, rest) = (tried[0].clone(), tried.into_iter().take_while(|_| self.has_budget()));
        Some(rest.filter(is_new).take(MOST_STYLES).collect::<Vec<_>>())
            .filter(|it| !it.is_empty())
            .unwrap_or(vec![first])
    }

    /// Varies a loop's style for as long as that carries it further.
    fn climb(&self, mut best: Trial, limit: usize) -> Trial {
        while best.reach < limit && self.has_budget() {
            let is_fitted = best.hypothesis.edits.iter().any(Edit::is_fitted);
            let least = if is_fitted { best.reach / 3 } else { best.reach + 1 };
            let hopeful = self.restyled(&best, least, limit).into_iter().take(BEAM);
            let measured = hopeful.map(|it| {
                if is_fitted { self.measure(it.hypothesis, best.reach, limit) } else { it }
            });
            match measured.min_by_key(|it| Reverse(it.reach)).filter(|it| it.reach > best.reach) {
                Some(better) => best = better,
                None => break,
            }
        }
        best
    }

    /// The styles to try some edits in, beside `rivals`: an edit shows choices that made no
    /// difference without it.
    fn styles_for(&self, hypothesis: &Hypothesis, added: Change, rivals: &[Trial]) -> Vec<Style> {
        let (own, baseline) = (&hypothesis.style, self.evidence.baseline);
        let styles = rivals.iter().map(|it| it.hypothesis.style.clone());
        match (added, added.operation(&baseline.game.statements)) {
            (Change::Radius, _) => {
                Resolution::ALL.map(|resolution| Style { resolution, ..own.clone() }).into()
            }
            (Change::Add(it), Some(Operation::ScaleGravity))
                if it.condition.conditions.depend_on_velocity() =>
            {
                styles.flat_map(|style| [-1, 1].map(|tie| Style { tie, ..style.clone() })).collect()
            }
            (Change::Law(_), _) | (_, Some(Operation::Damp | Operation::QuadraticDrag)) => baseline
                .distinct(true)
                .iter()
                .map(|&stepping| Style { stepping, ..own.clone() })
                .collect(),
            _ => styles.collect(),
        }
    }

    /// The best loops with each of `additions`, of those that carry the replay further.
    fn extend(&self, parent: &Trial, additions: Vec<Vec<Edit>>) -> Vec<Trial> {
        let (from, rows) = (parent.reach, self.evidence.rows.len());
        let limit = (from + TRIAL_ROWS).min(rows);
        let mut rivals = self.restyled(parent, (from - from / 8).saturating_sub(8), limit);
        // Each costs more, the later the departure.
        rivals.truncate((20 * MOST_STYLES / (from + 20)).max(BEAM + 4));
        if parent.hypothesis.edits.is_empty() {
            // The parent's style may have bent itself to the bug, so the commonest are tried too.
            let plain = self.evidence.baseline.commonest(&parent.hypothesis.style);
            let plain = plain.map(|style| self.trial(Hypothesis::sound(style), limit));
            let is_new = |it: &Trial| {
                2 * it.reach + 8 >= from
                    && rivals.iter().all(|own| own.hypothesis.style != it.hypothesis.style)
            };
            rivals.splice(0..0, plain.filter(is_new).collect::<Vec<_>>());
        }
        let mut found: Vec<Trial> = Vec::new();
        let cheapest_fit = parent.hypothesis.bits() + EDIT + UNNAMED + CONSTANT;
        // What is left of the budget is for working on the best.
        let most_work = (self.evidence.spent.get() + 2 * self.most_work) / 3;
        for added in additions.into_iter().take_while(|_| self.evidence.spent.get() < most_work) {
            let hypothesis = Hypothesis {
                edits: [&parent.hypothesis.edits[..], &added].concat(),
                ..parent.hypothesis.clone()
            };
            // No fitted number can rival a known one that reproduces as much.
            let is_beaten =
                |it: &Trial| it.reach == limit && it.hypothesis.bits() + MARGIN <= cheapest_fit;
            if added.iter().any(Edit::is_fitted) && found.iter().any(is_beaten) {
                continue;
            } else if self.is_ruled_out(&hypothesis, from) {
                continue;
            }
            let mut best: Option<Trial> = None;
            for (tries, style) in
                self.styles_for(&hypothesis, added[0].change, &rivals).into_iter().enumerate()
            {
                let own = self.measure(hypothesis.in_style(style), from, limit);
                let is_done =
                    own.reach == limit || tries == 0 && own.reach <= from && self.is_idle(&own);
                best = Some(own)
                    .filter(|it| best.as_ref().is_none_or(|best| it.reach > best.reach))
                    .or(best);
                if is_done {
                    break;
                }
            }
            if let (Ok(_), Some(b)) = (std::env::var("DEEP"), &best) {
                eprintln!(
                    "from {from} spent {} reach {} {:?} {:.60} {}",
                    self.evidence.spent.get(),
                    b.reach,
                    b.hypothesis.style.resolution,
                    format!("{:?}", added[0].change),
                    b.hypothesis.edits.last().unwrap().number.value
                );
            } // TRACE
            found.extend(best.filter(|best| best.reach > from + 1 || best.reach == rows));
        }
        found.sort_by_cached_key(|it| (Reverse(it.reach), it.hypothesis.bits() as u64));
        // One that gains far less than another has only bent itself to a few rows.
        let most = found.first().map_or(0, |best| best.reach - from);
        found.retain(|it| {
            3 * (it.reach - from) >= most || !it.hypothesis.edits.iter().any(Edit::is_fitted)
        });
        let mut all = Vec::new();
        for trial in found.into_iter().take(BEAM) {
            all.extend(self.with_known_numbers(self.climb(trial, limit), limit));
        }
        all.sort_by_cached_key(|it| (Reverse(it.reach), it.hypothesis.bits() as u64));
        for trial in all.iter_mut().filter(|it| it.reach == limit && limit < rows) {
            if self.has_budget() {
                *trial = self.climb(self.measure(trial.hypothesis.clone(), limit, rows), rows);
            }
        }
        all
    }

    /// Whether the rows before a late departure already fix what the last edit would change.
    fn is_ruled_out(&self, hypothesis: &Hypothesis, from: usize) -> bool {
        let breaks = |share| {
            4 * self.evidence.reach(&self.evidence.nudged(hypothesis, share), from) < 3 * from
        };
        // A limit's or a contact's first guess is rough, so it shows nothing that it breaks.
        let is_from_the_scenario = hypothesis.edits.last().is_some_and(|it| {
            !it.is_fitted()
                || !it.change.is_at_contacts()
                    && (!it.is_free || it.number.value == it.prior.stated)
        });
        from > ROWS_THAT_FIX && is_from_the_scenario && breaks(FIXED) && breaks(-FIXED)
    }

    /// Whether the last edit's number has no effect just after the departure, as a jump before its time.
    fn is_idle(&self, Trial { hypothesis, reach }: &Trial) -> bool {
        let mut turned = hypothesis.clone();
        let Some(last) =
            turned.edits.last_mut().filter(|it| it.is_free && !it.change.is_at_contacts())
        else {
            return false;
        };
        last.number.value = 0.7 * last.number.value + 0.01;
        let end = |it: &Hypothesis| self.evidence.path(it, reach + 8).pop();
        end(&turned) == end(hypothesis)
    }

    /// The cheapest of a loop's steppings that reproduces `reach` rows. The order of a frame's
    /// operations may stand in for a part of a number: gravity before the drag, and a little less
    /// after it, give the same log.
    fn restepped(&self, hypothesis: &Hypothesis, reach: usize, limit: usize) -> Option<Trial> {
        let (evidence, own) = (self.evidence, &hypothesis.style);
        let mut styles = vec![own.clone()];
        for gravity_first in
            [own.gravity_first, false].into_iter().take(1 + usize::from(own.gravity_first))
        {
            let style = Style { gravity_first, ..own.clone() };
            styles
                .extend(evidence.baseline.restepped(&style, evidence.has_edited_drag(hypothesis)));
        }
        let tried = styles
            .into_iter()
            .take_while(|_| self.has_budget())
            .map(|it| self.measure(hypothesis.in_style(it), 0, limit));
        let price = |it: &Trial| {
            it.hypothesis.bits() + evidence.miss_bits(&it.hypothesis, reach).pop().unwrap_or(0.0)
        };
        let priced = tried.filter(|it| it.reach >= reach).map(|it| (price(&it), it));
        priced.min_by(|a, b| b.1.reach.cmp(&a.1.reach).then(a.0.total_cmp(&b.0))).map(|(_, it)| it)
    }

    /// A loop, and the same with known numbers for its fitted ones where those reproduce as much.
    fn with_known_numbers(&self, trial: Trial, limit: usize) -> Vec<Trial> {
        let (evidence, hz) = (self.evidence, trial.hypothesis.style.clock.hz);
        let refitted = evidence
            .fit(&trial.hypothesis, trial.reach, self.most_work)
            .map(|it| self.trial(it, limit));
        let mut all = vec![refitted.filter(|it| it.reach >= trial.reach).unwrap_or(trial)];
        for at in 0..all[0].hypothesis.edits.len() {
            for Trial { hypothesis, reach } in all.clone() {
                let own = hypothesis.edits[at];
                let fitted = own.number;
                for known in evidence.known_edits(&own, hz).into_iter().filter(|_| own.is_free) {
                    let off = (known.number.value - fitted.value).abs();
                    // A push that ends within one frame, or never shows, gives only a bound on its number.
                    let is_extreme =
                        matches!(known.reading, Some(Reading::Tuned(1.0) | Reading::Absent));
                    if off
                        > NEAR_KNOWN * known.number.value.abs()
                            + 3.0 * fitted.uncertainty.min(fitted.value.abs())
                        && !is_extreme
                    {
                        continue;
                    }
                    let mut with = hypothesis.clone();
                    with.edits[at] = known;
                    let found = self.restepped(&with, reach, limit).map(|it| self.climb(it, limit));
                    // An uneven frame's length is known only to the digits of two times.
                    let blur = 4.0
                        * evidence.case.log.time_error
                        * hz
                        * f64::from(!evidence.frames.are_even());
                    with.edits[at].number = fitted;
                    all.extend(
                        found.or((off < blur * fitted.value.abs())
                            .then_some(Trial { hypothesis: with, reach })),
                    );
                }
            }
        }
        if all.len() == 1 && all[0].reach == limit {
            all.extend(self.restepped(&all[0].hypothesis, limit, limit));
        }
        all
    }

    /// Loops with bugs, from the `sound` ones, until some reproduce the whole log.
    pub fn with_bugs(&self, sound: &[Trial], remainder: &Remainder) -> Vec<Trial> {
        let (evidence, rows) = (self.evidence, self.evidence.rows.len());
        let is_stated = |it: &&Trial| {
            matches!(it.hypothesis.style.clock.sampling, Sampling::Frames | Sampling::Steps)
        };
        let mut roots: Vec<Trial> = sound.iter().filter(is_stated).cloned().collect();
        // Rows that repeat while the body moves are those of a fixed step, which is slower than the frames.
        roots.extend(
            sound
                .iter()
                .find(|it| !is_stated(it) && evidence.repeats_as(it.hypothesis.style.clock))
                .cloned(),
        );
        let bits = |it: &Trial| remainder.bits_with(&it.hypothesis, it.reach);
        let is_whole = |it: &Trial| it.reach == rows && bits(it) < bits(&sound[0]);
        let (mut all, mut parents) = (Vec::new(), roots.clone());
        for count in 1..=if evidence.standard == Standard::Near { 1 } else { MOST_EDITS } {
            let mut found: Vec<Trial> = Vec::new();
            for parent in &parents {
                if count == 1 && found.iter().any(is_whole) || !self.has_budget() {
                    break;
                }
                // A third bug is looked for only at the contacts.
                let edits = evidence.proposals(&parent.hypothesis, parent.reach).into_iter();
                let edits = edits.filter(|it| count < MOST_EDITS || it.change.is_at_contacts());
                found.extend(self.extend(parent, edits.map(|edit| vec![edit]).collect()));
            }
            if count == 2 && !found.iter().any(is_whole) && self.has_budget() {
                found.extend(self.extend(&roots[0], self.pairs(&roots[0])));
            }
            found.retain(|it| bits(it).is_finite());
            found.sort_by_cached_key(|it| (Reverse(it.reach), bits(it) as u64));
            // Of those with the same edits, only the cheapest goes on.
            parents = found.iter().filter(|it| it.reach < rows).cloned().collect();
            parents.dedup_by(|a, b| {
                a.reach == b.reach
                    && a.hypothesis
                        .changes()
                        .zip(b.hypothesis.changes())
                        .all(|(a, b)| a.overlaps(b, &evidence.baseline.game.statements))
            });
            parents.truncate(MOST_EDITS + 1 - count);
            let is_done = found.iter().any(is_whole);
            all.append(&mut found);
            if is_done {
                break;
            }
        }
        all
    }

    /// Two common bugs that both act from the start can only be measured together.
    fn pairs(&self, root: &Trial) -> Vec<Vec<Edit>> {
        let statements = &self.evidence.baseline.game.statements;
        let mut edits = self.evidence.proposals(&root.hypothesis, root.reach);
        edits.retain(|&edit| {
            let is_common = match edit.change {
                Change::Coordinates(it) => it.shifts && !it.scales && it.signs == [1.0; 3],
                Change::Add(it) => matches!(it.operation, Operation::Truncate(part, _) if part.is_of_the_position()),
                Change::Constant(..) | Change::Launch(_) => edit.is_free,
                Change::Restitution { with_its_like, .. } => with_its_like && edit.is_free,
                change => change == Change::Rub(0.0),
            };
            let hypothesis = Hypothesis { edits: vec![edit], ..root.hypothesis.clone() };
            is_common && !self.is_idle(&Trial { hypothesis, reach: root.reach })
        });
        let later = |at: usize| edits[at + 1..].iter().map(move |second| (at, *second));
        let pairs = (0..edits.len()).flat_map(later).map(|(at, second)| vec![edits[at], second]);
        pairs.filter(|pair| !pair[0].change.overlaps(pair[1].change, statements)).collect()
    }
}
