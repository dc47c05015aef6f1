//! Finds the loop that reproduces most of a log, with the fewest bugs.
//!
//! A loop is played until it departs from the log. Its innocent choices are varied first. Then each
//! knob that could act there is measured, by least squares on the rows so far, and the measurement
//! is refined for as long as it carries the replay further.

use std::cmp::Reverse;

use truearc_loop::Steering;
use truearc_model::vector::length;

use super::evidence::{Evidence, Standard};
use super::game::Game;
use super::knob::{Fault, Knob, Part};
use super::replay::Player;
use super::style::{FACTORS, Habits, Response, Stepping};
use crate::least_squares;

/// The frames that one search may play, which bounds its time whatever the log's length.
const BUDGET: usize = 1_000_000;
/// A measurement is tried on this many rows past the departure, before the best go on to the end.
pub const TRIAL_ROWS: usize = 400;
const MOST_STYLES: usize = 16;
const MOST_FAULTS: usize = 3;

/// A loop, and how many rows it reproduces.
#[derive(Clone, Debug)]
pub struct Account {
    pub game: Game,
    pub reach: usize,
    /// How many it reproduced before its last bug was added.
    pub departure: usize,
}

impl Evidence<'_> {
    fn has_budget(&self) -> bool {
        self.spent.get()
            < BUDGET / if self.standard == Standard::Near { 4 } else { 1 } + 4 * self.rows.len()
    }

    /// One of each set of steppings that give the same frame, under these faults.
    pub fn steppings(&self, faults: &[Fault]) -> Vec<Stepping> {
        let (scenario, h) = (self.case.scenario, 1.0 / self.hz);
        let is_fast = faults.iter().any(|fault| fault.knob == Knob::EngineClamp);
        let acting = faults
            .iter()
            .filter(|it| matches!(it.knob, Knob::Drag | Knob::Coefficient | Knob::Law(_)));
        let faults: Vec<Fault> = acting.map(|fault| fault.knob.at(0.37)).collect();
        let is_steered = !scenario.controls().is_empty() || scenario.has_inputs();
        let mut seen: Vec<(Stepping, Vec<f64>)> = Vec::new();
        let runs_here = |it: &Stepping| {
            it.base().fixed_hz().is_none_or(|hz| hz == self.hz && scenario.engine().is_some())
        };
        for stepping in Stepping::all().filter(runs_here) {
            let game = Game { style: Habits::new(stepping, 0), faults: faults.clone() };
            let Some(mut player) = Player::new(scenario, &game, &[], h) else { continue };
            player.stepper.room.solids.iter_mut().for_each(|solid| solid.is_broken = true);
            player.stepper.dynamics.cap = None;
            player.stepper.body.position = [0.3, 0.7, 0.2];
            player.stepper.body.velocity =
                [1.3, -0.9, 0.4].map(|it| it * if is_fast { 1e5 } else { 1.0 });
            let run = Steering { control: 0, axis: 0, target: 9.0, acceleration: 1.0, rate: 1.0 };
            player.stepper.dynamics.steering.extend(is_steered.then_some(run));
            player.advance(scenario, 0.0, h);
            let body = player.stepper.body;
            let print = [body.position, body.velocity].concat();
            let is_same = |other: &[f64]| {
                other.iter().zip(&print).all(|(a, b)| (a - b).abs() <= 1e-13 * a.abs().max(1.0))
            };
            if body.was_clamped == is_fast
                && print.iter().all(|it| it.is_finite())
                && !seen.iter().any(|it| is_same(&it.1))
            {
                seen.push((stepping, print));
            }
        }
        seen.into_iter().map(|(stepping, _)| stepping).collect()
    }

    /// The styles that differ from this loop's in one choice that has had its say by `reach`.
    fn restyled(&self, game: &Game, reach: usize) -> Vec<Habits> {
        let (scenario, own) = (self.case.scenario, &game.style);
        let has_lerp = scenario.controls().iter().any(|control| control.rate.is_some())
            || scenario.angular_drag() > 0.0;
        let lerps = if has_lerp { FACTORS.to_vec() } else { vec![own.lerp] };
        let mut styles: Vec<Habits> = Vec::new();
        let now = self.rows[reach.min(self.rows.len() - 1)].time + 1.5 / self.hz;
        let passed = self.edges.partition_point(|&edge| edge <= now);
        for (gravity_first, delay) in
            [false, true].into_iter().flat_map(|it| [0, 1, -1].map(|delay| (it, delay)))
        {
            for edge in (0..passed).rev().take(2) {
                let mut delays = own.delays.clone();
                delays[edge] = delay;
                styles.push(Habits { delays, gravity_first, ..own.clone() });
            }
        }
        styles.extend(
            [1, -1].map(|delay| Habits { delays: vec![delay; own.delays.len()], ..own.clone() }),
        );
        styles.extend(
            Response::ALL
                .map(|bounce| Habits { bounce, ..own.clone() })
                .into_iter()
                .filter(|_| scenario.has_surfaces()),
        );
        styles.extend(
            [[-1.0, 1.0], [1.0, -1.0]]
                .map(|[a, b]| Habits { ties: [a * own.ties[0], b * own.ties[1]], ..own.clone() }),
        );
        for stepping in self.steppings(&game.faults) {
            styles.extend(lerps.iter().map(|&lerp| Habits { stepping, lerp, ..own.clone() }));
        }
        let is_new =
            |&(at, style): &(usize, &Habits)| style != own && !styles[..at].contains(style);
        styles.iter().enumerate().filter(is_new).map(|(_, style)| style.clone()).collect()
    }

    /// Fits the loop's numbers to the first `rows` rows.
    pub fn fit(&self, game: &Game, rows: usize) -> Option<Game> {
        let axes = self.case.log.position.axes();
        let mut free = Vec::new();
        for (at, fault) in game.faults.iter().enumerate() {
            let [number, vector] = fault.knob.unknowns();
            free.extend((number && fault.reading.is_none()).then_some((at, 0)));
            free.extend(axes.clone().filter(|_| vector).map(|axis| (at, axis + 1)));
        }
        (!free.is_empty()).then_some(())?;
        let rows = rows.min(self.rows.len());
        let size = length(self.rows[rows - 1].position) + self.noise[0][0];
        let start: Vec<f64> = free.iter().map(|&(at, part)| game.faults[at].values[part]).collect();
        let nudge = |(&(at, part), value): (&(usize, usize), &f64)| {
            1e-6 * (value.abs()
                + if part > 0 || game.faults[at].knob == Knob::Radius { size } else { 0.01 })
        };
        let nudges: Vec<f64> = free.iter().zip(&start).map(nudge).collect();
        let with = |values: &[f64]| {
            let mut game = game.clone();
            free.iter()
                .zip(values)
                .for_each(|(&(at, part), &value)| game.faults[at].values[part] = value);
            game
        };
        let stride = rows.div_ceil(100);
        let found = least_squares::solve(&start, &nudges, 6, |values| {
            let mut misses = Vec::with_capacity(6 * rows.min(120));
            let mut visited = 0;
            self.play(&with(values), |row, seen| {
                visited += 1;
                if row < rows && (row % stride == 0 || row + 12 > rows) {
                    misses.extend(self.misses(row, seen).as_flattened());
                }
                row + 1 < rows
            });
            (visited == rows).then_some(misses)
        })?;
        let mut game = with(&found.values);
        for (&(at, _), deviation) in
            free.iter().zip(found.deviations).filter(|((_, part), _)| *part == 0)
        {
            game.faults[at].uncertainty = 2.0 * deviation;
        }
        Some(game)
    }

    /// Refits the loop's numbers for as long as that carries it further, from the row `from`.
    fn measure(&self, game: Game, from: usize, limit: usize) -> Account {
        let mut best = Account { reach: self.reach(&game, limit), game, departure: from };
        let mut is_fitted = false;
        while best.reach < limit || !is_fitted {
            let known = best.reach.max(from);
            // The first rows that depart may say too little to move a fit.
            let better = [known + 3, known + known / 4 + 8].into_iter().find_map(|rows| {
                let game = self.fit(&best.game, rows.min(limit))?;
                let reach = self.reach(&game, limit);
                (reach > best.reach || reach == limit).then_some((game, reach))
            });
            let Some(better) = better else { break };
            ((best.game, best.reach), is_fitted) = (better, true);
        }
        // A number that is known exactly may carry on where a measured one misses a contact.
        if (from + 3..limit).contains(&best.reach) {
            let known = (0..best.game.faults.len()).flat_map(|at| self.read_as(&best.game, at));
            let further =
                known.map(|game| (self.reach(&game, limit), game)).find(|it| it.0 > best.reach + 2);
            (best.reach, best.game) = further.unwrap_or((best.reach, best.game));
        }
        best
    }

    /// Varies the loop's innocent choices for as long as that carries it further.
    fn climb(&self, mut best: Account, limit: usize) -> Account {
        while best.reach < limit && self.has_budget() {
            let (reach, game) = (best.reach, &best.game);
            let games = self
                .restyled(game, reach)
                .into_iter()
                .map(|style| Game { style, faults: game.faults.clone() });
            let mut tried: Vec<(usize, Game)> = Vec::new();
            for game in games {
                tried.push((self.reach(&game, limit), game));
                if tried[tried.len() - 1].0 == limit {
                    break;
                }
            }
            tried.sort_by_key(|(reach, _)| Reverse(*reach));
            let hopeful = self.distinct(tried, reach, reach / 3).into_iter().take(8);
            let measured = hopeful.map(|game| self.measure(game, reach, limit));
            match measured.min_by_key(|it| Reverse(it.reach)).filter(|it| it.reach > reach) {
                Some(better) => best = Account { departure: best.departure, ..better },
                None => break,
            }
        }
        best
    }

    /// Of loops with their reaches, those that get to `least` and differ just after `reach`.
    fn distinct(&self, games: Vec<(usize, Game)>, reach: usize, least: usize) -> Vec<Game> {
        let (mut kept, mut ends) = (Vec::new(), Vec::new());
        for (_, game) in games.into_iter().filter(|(own, _)| *own >= least) {
            let end = self.path(&game, reach + 4).pop().unwrap_or_default().concat();
            let is_same = |other: &Vec<f64>| {
                other.iter().zip(&end).all(|(a, b)| (a - b).abs() <= 1e-7 * (1e-3 + a.abs()))
            };
            if !ends.iter().any(is_same) {
                ends.push(end);
                kept.push(game);
            }
            if kept.len() == MOST_STYLES {
                break;
            }
        }
        kept
    }

    /// The best loop with each further bug that carries the replay further.
    fn extend(&self, parent: &Account, additions: Vec<Vec<Fault>>) -> Vec<Account> {
        let (game, from) = (&parent.game, parent.reach);
        let limit = (from + TRIAL_ROWS).min(self.rows.len());
        let with_style = |style| Game { style, faults: game.faults.clone() };
        let styles = std::iter::once(game.style.clone()).chain(self.restyled(game, from));
        let games = styles.map(with_style).map(|game| (self.reach(&game, limit), game));
        let rivals = self.distinct(games.collect(), from, (from - from / 8).saturating_sub(8));
        let mut found = Vec::new();
        for added in additions.into_iter().take_while(|_| self.has_budget()) {
            let faults = [&game.faults[..], &added].concat();
            // A force that the scenario lacks shows choices that made no difference without it.
            let styles: Vec<Habits> = match added[0].knob {
                Knob::GravityWhile(Part::Falling | Part::Rising) => {
                    let tied = |style: &Habits| {
                        [-1.0, 1.0]
                            .map(|tie| Habits { ties: [tie, style.ties[1]], ..style.clone() })
                    };
                    rivals.iter().flat_map(|rival| tied(&rival.style)).collect()
                }
                Knob::Radius => {
                    Response::ALL.map(|bounce| Habits { bounce, ..game.style.clone() }).into()
                }
                _ if added.iter().any(|it| {
                    matches!(
                        it.knob,
                        Knob::Drag | Knob::Coefficient | Knob::Law(_) | Knob::EngineClamp
                    )
                }) =>
                {
                    let steppings = self.steppings(&faults).into_iter();
                    steppings.map(|stepping| Habits { stepping, ..game.style.clone() }).collect()
                }
                _ => rivals.iter().map(|rival| rival.style.clone()).collect(),
            };
            let mut best: Option<Account> = None;
            for style in styles {
                let tried = self.measure(Game { style, faults: faults.clone() }, from, limit);
                let is_idle = tried.reach == from && self.is_idle(&tried.game, from);
                best = Some(tried)
                    .filter(|it| best.as_ref().is_none_or(|best| it.reach > best.reach))
                    .or(best);
                if is_idle || best.as_ref().is_some_and(|best| best.reach == limit) {
                    break;
                }
            }
            found
                .extend(best.filter(|best| best.reach > from + 1 || best.reach == self.rows.len()));
        }
        found.sort_by_key(|account| Reverse(account.reach));
        // One that gains far less than another has only bent itself to a few rows.
        let most = found.first().map_or(0, |best| best.reach - from);
        found.retain(|it| {
            3 * (it.reach - from) >= most || it.game.faults.iter().all(Fault::is_sharp)
        });
        let climbed = found.into_iter().take(8).map(|account| {
            let near = self.climb(account, limit);
            match near.reach == limit && limit < self.rows.len() {
                true => self.climb(
                    Account { departure: from, ..self.measure(near.game, limit, self.rows.len()) },
                    self.rows.len(),
                ),
                false => near,
            }
        });
        climbed.collect()
    }

    /// Whether the last fault's number has no effect just after `from`, as a jump before its time.
    fn is_idle(&self, game: &Game, from: usize) -> bool {
        let mut turned = game.clone();
        let Some(last) = turned.faults.last_mut().filter(|it| it.knob.unknowns() == [true, false])
        else {
            return false;
        };
        last.values[0] = 0.7 * last.values[0] + 0.01;
        !last.knob.acts_at_contacts()
            && self.path(&turned, from + 8).last() == self.path(game, from + 8).last()
    }

    /// The correct loop that reproduces most.
    pub fn best_correct(&self) -> Account {
        let plain = Stepping::all().next().map(|stepping| Habits::new(stepping, self.edges.len()));
        let game = Game { style: plain.expect("there are steppings"), faults: Vec::new() };
        let reach = self.reach(&game, self.rows.len());
        self.climb(Account { game, reach, departure: 0 }, self.rows.len())
    }

    /// The loops with bugs that reproduce more than `correct` does. The search stops at the first
    /// count of bugs at which `suffices` accepts one.
    pub fn with_bugs(
        &self,
        correct: &Account,
        suffices: impl Fn(&Account) -> bool,
    ) -> Vec<Account> {
        let (mut all, mut parents) = (Vec::new(), vec![correct.clone()]);
        let most = if self.standard == Standard::Near { 1 } else { MOST_FAULTS };
        for count in 1..=most {
            let mut found = Vec::new();
            for parent in &parents {
                // A third bug is looked for only at the contacts.
                let singles = self
                    .candidates(&parent.game, parent.reach)
                    .into_iter()
                    .filter(|it| count < MOST_FAULTS || it.knob.acts_at_contacts())
                    .map(|fault| vec![fault]);
                found.extend(self.extend(parent, singles.collect()));
            }
            let mut found: Vec<Account> =
                found.into_iter().map(|account| self.named(account)).collect();
            // Two bugs that both act from the start can only be measured together.
            if count == 2 && !found.iter().any(&suffices) {
                found.extend(
                    self.extend(correct, self.pairs(correct)).into_iter().map(|it| self.named(it)),
                );
            }
            let is_done = found.iter().any(&suffices);
            found.sort_by_key(|account| Reverse(account.reach));
            parents = found
                .iter()
                .filter(|it| it.reach < self.rows.len() && self.is_credible(it))
                .take(4 - count)
                .cloned()
                .collect();
            all.append(&mut found);
            if is_done {
                break;
            }
        }
        all
    }

    fn pairs(&self, correct: &Account) -> Vec<Vec<Fault>> {
        let mut faults = self.candidates(&correct.game, correct.reach);
        faults.retain(|fault| {
            let game = Game { faults: vec![fault.clone()], ..correct.game.clone() };
            let is_plain = match fault.knob {
                Knob::Coordinates(change) => {
                    change.shifts && !change.scales && change.signs == [1.0; 3]
                }
                Knob::Jump(_)
                | Knob::Launch(_)
                | Knob::Whole { .. }
                | Knob::Restitution(_)
                | Knob::Rub(true) => true,
                knob => knob.takes_dt() && fault.values[0] != 0.0 && !matches!(knob, Knob::Step(_)),
            };
            is_plain && !self.is_idle(&game, correct.reach)
        });
        let later = |at: usize| faults[at + 1..].iter().map(move |second| (at, second));
        let pairs = (0..faults.len())
            .flat_map(later)
            .filter(|(at, second)| !faults[*at].knob.overlaps(second.knob));
        pairs.map(|(at, second)| vec![faults[at].clone(), second.clone()]).collect()
    }
}
