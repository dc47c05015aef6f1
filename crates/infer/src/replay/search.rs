//! Finds the loops that may have made a log.
//!
//! A loop is played until it departs from the log. Its style is varied first. Then each edit that
//! could act there is tried, and the loops that get furthest are given a further edit.

use std::cmp::Reverse;

use truearc_loop::Operation;

use super::clock::Sampling;
use super::edit::{Change, Edit, UNLISTED, UNNAMED};
use super::evidence::{Evidence, Standard};
use super::hypothesis::{Hypothesis, Trial};
use super::refine::{BEAM, Refiner};
use super::remainder::Remainder;
use super::style::Style;
use crate::score::{CONSTANT, EDIT, MARGIN};

/// The work of a log's first search, in frames, and its further work for each row. That is about
/// half a second for a short log. One at a laxer standard has a fifth as much.
const BUDGET: usize = 1_400_000;
const BUDGET_A_ROW: usize = 3;
/// The shares of the work that is left for loops with one count of edits, for trying the edits of
/// one parent, and for any one of those.
const SHARE_FOR_COUNT: f64 = 0.65;
const SHARE_FOR_EDITS: f64 = 2.0 / 3.0;
const SHARE_FOR_ONE: f64 = 0.2;
/// An edit is tried on this many rows past the departure, before the best go on to the end.
pub const TRIAL_ROWS: usize = 600;
const MOST_EDITS: usize = 3;
/// A departure may show this many rows late.
const LATE_ROWS: usize = 8;
/// How many styles each edit is tried in. Before a late departure each costs more, and fewer are.
const MOST_STYLES: usize = 40;
const FEWEST_STYLES: usize = 12;
/// After this many rows, a number that they fix to this share is not the one that has gone wrong.
const ROWS_THAT_FIX: usize = 40;
const FIXED: f64 = 0.01;

/// A search over all of the rows.
pub struct Search<'a>(Refiner<'a>);

impl<'a> Search<'a> {
    pub fn new(evidence: &'a Evidence<'a>, is_first: bool) -> Self {
        let limit = evidence.rows.len();
        let budget = (BUDGET + BUDGET_A_ROW * limit) / if is_first { 1 } else { 5 };
        Self(Refiner { evidence, limit, most_work: evidence.spent.get() + budget })
    }

    /// For each clock, the loop without a bug that reproduces most. The best is first.
    pub fn sound(&self) -> Vec<Trial> {
        let (all @ Refiner { evidence, limit, .. }, case) = (self.0, self.0.evidence.case);
        let mut found: Vec<Trial> = Vec::new();
        for clock in evidence.frames.clocks(case.log, case.scenario.hz()) {
            found.push(all.climb(all.trial(Hypothesis::sound(Style::new(clock)))));
            if found.iter().any(|it| it.reach == limit) || !all.has_budget() {
                break;
            }
        }
        found.sort_by_key(|it| Reverse(it.reach));
        if found[0].reach < limit && case.scenario.has_surfaces() {
            // Contacts magnify a rounding, so that only a rule's very bits follow a long run of them.
            let plain = Style::new(found[0].hypothesis.style.clock);
            let (styles, half) = (evidence.baseline.as_simulated(plain), all.with_share(0.5));
            let affordable = styles.take_while(|_| half.has_budget());
            let mut tried = affordable.map(|style| all.trial(Hypothesis::sound(style)));
            found.splice(0..0, tried.find(|it| it.reach == limit));
        }
        found
    }

    /// Loops with bugs, from the `sound` ones, until some reproduce the whole log.
    pub fn with_bugs(&self, sound: &[Trial], remainder: &Remainder) -> Vec<Trial> {
        let Refiner { evidence, limit, .. } = self.0;
        let sampling = |it: &Trial| it.hypothesis.style.clock.sampling;
        let is_stated = |it: &&Trial| matches!(sampling(it), Sampling::Frames | Sampling::Steps);
        let repeats = |it: &&Trial| {
            sampling(it) == Sampling::Latest && evidence.repeats_as(it.hypothesis.style.clock)
        };
        let roots = sound.iter().find(repeats).into_iter().chain(sound.iter().filter(is_stated));
        let roots: Vec<Trial> = roots.cloned().collect();
        let is_whole =
            |it: &Trial| it.reach == limit && remainder.bits(it) < remainder.bits(&sound[0]);
        let (mut all, mut parents) = (Vec::new(), roots.clone());
        for count in 1..=if evidence.standard == Standard::Near { 1 } else { MOST_EDITS } {
            let mut found: Vec<Trial> = Vec::new();
            let share = Self(self.0.with_share(SHARE_FOR_COUNT));
            for parent in parents.iter().take_while(|_| share.0.has_budget()) {
                // A third bug is looked for only at the contacts.
                let edits = evidence.proposals(&parent.hypothesis, parent.reach).into_iter();
                let edits = edits.filter(|it| count < MOST_EDITS || it.change.is_at_contacts());
                found.extend(share.extend(parent, edits.map(|edit| vec![edit]).collect()));
                if count == 1 && found.iter().any(is_whole) {
                    break;
                }
            }
            if count == 2 && !found.iter().any(is_whole) && self.0.has_budget() {
                found.extend(roots.iter().take(1).flat_map(|it| self.extend(it, self.pairs(it))));
            }
            found.retain(|it| it.hypothesis.bits().is_finite());
            Trial::sort(&mut found);
            // Of those that edit the same things, only the cheapest goes on.
            let is_hopeful = |it: &&Trial| {
                it.reach < limit && it.hypothesis.edits.iter().all(|edit| edit.bits() < UNLISTED)
            };
            parents = found.iter().filter(is_hopeful).cloned().collect();
            parents.dedup_by(|one, other| {
                let mut pairs = one.hypothesis.changes().zip(other.hypothesis.changes());
                one.reach == other.reach && pairs.all(|(a, b)| evidence.overlap(a, b))
            });
            parents.truncate(MOST_EDITS + 1 - count);
            all.append(&mut found);
            if all.iter().any(is_whole) {
                break;
            }
        }
        all
    }

    /// Two common bugs that both act from the start can only be measured together.
    fn pairs(&self, root: &Trial) -> Vec<Vec<Edit>> {
        let mut edits = self.0.evidence.proposals(&root.hypothesis, root.reach);
        edits.retain(|&it| {
            it.is_common() && !self.is_idle(&root.hypothesis.with(&[it]), root.reach)
        });
        let later = |at: usize| edits[at + 1..].iter().map(move |&second| (at, second));
        let pairs = (0..edits.len()).flat_map(later).map(|(at, second)| vec![edits[at], second]);
        // A loop that misses the very first row needs another origin.
        let may_start = |pair: &Vec<Edit>| {
            root.reach > 0 || root.hypothesis.with(pair).changes().any(Change::has_vector)
        };
        pairs
            .filter(|pair| {
                !self.0.evidence.overlap(pair[0].change, pair[1].change) && may_start(pair)
            })
            .collect()
    }

    /// The best loops with each of `additions`, of those that carry the replay further.
    fn extend(&self, parent: &Trial, additions: Vec<Vec<Edit>>) -> Vec<Trial> {
        let (all, from) = (self.0, parent.reach);
        let near = Refiner { limit: all.limit.min(from + TRIAL_ROWS), ..all };
        let (styles, trying) = (self.likely_styles(near, parent), near.with_share(SHARE_FOR_EDITS));
        // No fitted number can rival a known one that reproduces as much.
        let cheapest_fit = parent.hypothesis.bits() + EDIT + UNNAMED + CONSTANT;
        let is_unrivalled =
            |it: &Trial| it.reach == near.limit && it.hypothesis.bits() + MARGIN <= cheapest_fit;
        let mut found: Vec<Trial> = Vec::new();
        for added in additions.into_iter().take_while(|_| trying.has_budget()) {
            let hypothesis = parent.hypothesis.with(&added);
            let is_beaten = added.iter().any(Edit::is_fitted) && found.iter().any(is_unrivalled);
            if !is_beaten
                && !self.is_ruled_out(&hypothesis, from)
                && !self.is_idle(&hypothesis, from)
            {
                let styles = self.styles_for(&hypothesis, added[0].change, &styles);
                let best = self.best_of(near.with_share(SHARE_FOR_ONE), &hypothesis, styles, from);
                found.extend(best.filter(|it| it.reach > from + 1 || it.reach == all.limit));
            }
        }
        Trial::sort(&mut found);
        // A fit that gains far less than another has only bent itself to a few rows.
        let most = found.first().map_or(0, |best| best.reach - from);
        found.retain(|it| 3 * (it.reach - from) >= most || !it.hypothesis.is_fitted());
        let best = found.into_iter().take(BEAM).map(|it| near.climb(it));
        let mut found: Vec<Trial> = best.flat_map(|it| near.with_known_numbers(it)).collect();
        Trial::sort(&mut found);
        for trial in found.iter_mut().filter(|it| it.reach == near.limit && it.reach < all.limit) {
            if all.has_budget() {
                *trial = all.climb(all.measure(trial.hypothesis.clone(), near.limit));
            }
        }
        found
    }

    /// The styles that do about as well as the parent's, and differ where it departs.
    fn likely_styles(&self, near: Refiner, parent: &Trial) -> Vec<Style> {
        let (hypothesis, from) = (&parent.hypothesis, parent.reach);
        let most = (MOST_STYLES * FEWEST_STYLES / from.max(1)).clamp(FEWEST_STYLES, MOST_STYLES);
        let alike = near.restyled(parent, (from - from / 8).saturating_sub(LATE_ROWS), most);
        let alike: Vec<Style> = alike.into_iter().map(|it| it.hypothesis.style).collect();
        // The parent's style may have bent itself to the bug, so the commonest are tried too.
        let gets_near = |it: &Style| {
            2 * near.trial(hypothesis.in_style(it.clone())).reach + ROWS_THAT_FIX >= from
        };
        let plain = near.evidence.baseline.commonest(&hypothesis.style).into_iter();
        let plain: Vec<Style> = plain.filter(|it| !alike.contains(it) && gets_near(it)).collect();
        [&alike[..1], &plain, &alike[1..]].concat()
    }

    /// The styles to try an edit in. It may show choices that made no difference without it.
    fn styles_for(&self, hypothesis: &Hypothesis, added: Change, likely: &[Style]) -> Vec<Style> {
        let (own, baseline) = (&hypothesis.style, self.0.evidence.baseline);
        let tied = |style: &Style| [-1, 1].map(|tie| Style { tie, ..style.clone() });
        let stepped = |&stepping: &usize| Style { stepping, ..own.clone() };
        match (added, added.operation(&baseline.game.statements)) {
            (Change::Radius, _) => baseline
                .ways
                .iter()
                .map(|&resolution| Style { resolution, ..own.clone() })
                .collect(),
            (Change::Add(it), _) if it.condition.conditions.depend_on_velocity() => {
                likely.iter().flat_map(tied).collect()
            }
            (Change::Law(_), _) | (_, Some(Operation::Damp | Operation::QuadraticDrag)) => {
                baseline.distinct(true).iter().map(stepped).collect()
            }
            _ => likely.to_vec(),
        }
    }

    fn best_of(
        &self,
        near: Refiner,
        hypothesis: &Hypothesis,
        styles: Vec<Style>,
        from: usize,
    ) -> Option<Trial> {
        let mut best: Option<Trial> = None;
        for style in styles.into_iter().take_while(|_| near.has_budget()) {
            let own = near.measure(hypothesis.in_style(style), from);
            if own.reach == near.limit {
                return Some(own);
            }
            best = best.filter(|best| best.reach >= own.reach).or(Some(own));
        }
        best
    }

    /// Whether the rows before a late departure already fix what the last edit would change.
    fn is_ruled_out(&self, hypothesis: &Hypothesis, from: usize) -> bool {
        let evidence = self.0.evidence;
        let breaks =
            |share| 4 * evidence.reach(&evidence.nudged(hypothesis, share), from) < 3 * from;
        // A first guess that is not the scenario's is rough, so it shows nothing that it breaks.
        let is_guess = |it: &Edit| it.is_free && it.number.value != it.prior.stated;
        // Another law may need another stepping to run at all.
        let is_law = hypothesis.changes().any(|it| matches!(it, Change::Law(_)));
        from > ROWS_THAT_FIX
            && !is_law
            && !hypothesis.edits.last().is_some_and(is_guess)
            && breaks(FIXED)
            && breaks(-FIXED)
    }

    /// Whether the last edit's number has no effect just after `from`, as a jump before its time.
    fn is_idle(&self, hypothesis: &Hypothesis, from: usize) -> bool {
        let evidence = self.0.evidence;
        let end = |it: &Hypothesis| evidence.end(it, from + LATE_ROWS);
        hypothesis.edits.last().is_some_and(|it| it.is_free)
            && end(&evidence.nudged(hypothesis, -0.3)) == end(hypothesis)
    }
}
