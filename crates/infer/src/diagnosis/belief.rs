//! Whether the log shows an account's bugs, or only allows them.

use truearc_model::vector::length;

use super::evidence::{Evidence, Standard};
use super::explanation::ROWS_RANKED;
use super::game::Impact;
use super::knob::{Fault, Knob};
use super::search::Account;
use super::{contacts, wording};

/// Nearer to 1 than this, a factor is more likely a wrong constant than a unit.
const LEAST_UNIT_FACTOR: f64 = 1.5;

impl Evidence<'_> {
    /// Whether it reproduces every row that fails: the rest, if any, are within tolerance.
    pub fn is_whole(&self, account: &Account) -> bool {
        let mut rest = self.case.errors().skip(account.reach);
        account.reach > self.case.failure
            && rest.all(|error| error <= self.case.allowed())
            && (account.reach == self.rows.len() || account.reach * 2 > self.rows.len())
    }

    /// How far a fault moves the replay, over the rows that it reproduces.
    pub fn effect(&self, account: &Account, at: usize) -> f64 {
        let rows = account.reach.min(account.departure + 5 * ROWS_RANKED);
        let mut without = account.game.clone();
        without.faults.remove(at);
        self.apart(&self.path(&account.game, rows), self.path(&without, rows))
    }

    /// Whether each of its bugs is shown by the log, and not only allowed by it.
    pub fn is_credible(&self, account: &Account) -> bool {
        let Account { game, reach, departure } = account;
        let (scenario, first) = (self.case.scenario, self.rows[0].position);
        let moves = self.rows.iter().any(|row| row.position != first);
        let noise = self.noise[reach - 1][0];
        let fall = length(scenario.table.gravity.values) / self.hz;
        let is_shown = |(at, fault): (usize, &Fault)| {
            let value = fault.values[0];
            let impacts = || self.impacts(game, (*reach).min(departure + ROWS_RANKED));
            let is_plausible = match fault.knob {
                // Any drag that is strong enough reproduces a body that never moves.
                Knob::Whole { .. } => moves || self.standard == Standard::Exact,
                Knob::Gravity | Knob::Thrust | Knob::Run(_) | Knob::Lerp(_) if !moves => {
                    value == 0.0
                }
                _ if !moves => false,
                // A spin that is gone by the first contact looks like a contact that ignores it.
                Knob::SpinDecay if scenario.lift() == 0.0 => {
                    let is_left = |it: &Impact| value * scenario.angular_drag() * it.time < 3.0;
                    fault.is_sharp() && impacts().first().is_some_and(is_left)
                }
                // So does too little friction.
                Knob::Friction if scenario.inertia().is_some() && !fault.is_sharp() => {
                    scenario.surfaces().all(|it| it.friction < value)
                }
                Knob::Step(_) => fault.reading.is_some(),
                Knob::Coordinates(change) => {
                    !change.scales || value > 0.0 && value.ln().abs() > LEAST_UNIT_FACTOR.ln()
                }
                // Ways of bouncing differ by a frame's gravity, and by a frame's move.
                Knob::Restitution(group) => {
                    let stated = wording::stated_restitution(scenario, group);
                    value > -0.05
                        && impacts()
                            .iter()
                            .any(|it| (value - stated).abs() * it.speeds[0] > 1.2 * fall)
                }
                Knob::Radius => match impacts()[..] {
                    [only] if only.speeds[1] > 0.0 => value.abs() > only.speeds[0] / self.hz,
                    _ => self.standard != Standard::Near || value.abs() > 10.0 * noise,
                },
                Knob::Rub(_) => (-0.01..1.0).contains(&value),
                Knob::Inertia => value > 0.0,
                Knob::Friction | Knob::FallCap | Knob::Clamp(_) => value >= 0.0,
                _ => fault.is_sharp() || self.standard != Standard::Near && value.is_finite(),
            };
            let least = if fault.is_sharp() { 2.0 } else { 6.0 } * noise;
            is_plausible
                && (self.case.velocity_tolerance.is_some() || self.effect(account, at) > least)
        };
        // Among obstacles, a second fitted number can make up for a wrong account of a contact.
        let fitted = || game.faults.iter().filter(|it| !it.is_sharp());
        let is_patched = !scenario.obstacles().is_empty()
            && fitted().count() > 1
            && fitted().any(|it| it.knob.acts_at_contacts());
        reach - departure >= 3 && !is_patched && game.faults.iter().enumerate().all(is_shown)
    }

    /// Whether a loop that stops short deserves naming: its bugs are plain in the rows that it has,
    /// and either their numbers are known ones or it stops where something new begins.
    pub fn is_fair_part(&self, account: &Account) -> bool {
        let Account { game, reach, departure } = account;
        let Some(next) = self.rows.get(*reach).filter(|_| reach - departure >= 6) else {
            return false;
        };
        // Almost any loop reproduces a body that stands still.
        let moves = self.rows[..*reach].iter().any(|row| row.position != self.rows[0].position);
        let is_near = |time: f64| (-1.5..4.5).contains(&((next.time - time) * self.hz));
        let meets_more = || {
            self.edges.iter().any(|&edge| is_near(edge))
                || self.impacts(game, reach + 2).last().is_some_and(|impact| is_near(impact.time))
        };
        let is_sharp = game
            .faults
            .iter()
            .all(|it| it.is_sharp() && !matches!(it.knob, Knob::Threshold(_) | Knob::Shift(_)));
        let is_plain = |at: usize| {
            self.effect(account, at)
                > (20.0 * self.noise[reach - 1][0]).max(self.case.tolerance / 2.0)
        };
        (is_sharp
            || game.faults.len() == 1
                && !game.faults[0].knob.unknowns()[1]
                && game.faults[0].power == 0
                && meets_more())
            && moves
            && (0..game.faults.len()).all(is_plain)
            && self.is_credible(account)
            && game.faults.iter().all(|fault| self.outlasts(fault, account))
    }

    /// A contact that is not replayed to the end may be an engine's, which bends the first bounce a
    /// little, or one that comes later.
    fn outlasts(&self, fault: &Fault, account: &Account) -> bool {
        let scenario = self.case.scenario;
        let is_flat = |it: &Impact| contacts::is_flat(scenario, it.normal);
        match fault.knob {
            // A normal that is wrong looks like any other fault of one contact.
            Knob::Restitution(_) | Knob::Rub(_) | Knob::Friction | Knob::Radius
                if !self.impacts(&account.game, account.reach).iter().all(is_flat) =>
            {
                false
            }
            Knob::Restitution(group) => {
                (fault.values[0] - wording::stated_restitution(scenario, group)).abs() > 0.06
            }
            Knob::Rub(_) => {
                fault.values[0] < 0.95 && scenario.surfaces().all(|it| it.friction == 0.0)
            }
            Knob::Inertia => false,
            Knob::Radius => self
                .impacts(&account.game, account.reach)
                .iter()
                .all(|it| fault.values[0].abs() > 1.5 * it.speeds[0] / self.hz),
            Knob::Through(solid, _) => {
                let gap = |row: usize| {
                    let row = &self.rows[row.min(self.rows.len() - 1)];
                    scenario
                        .surface(solid)
                        .separation(row.position, row.time, &scenario.extent())
                        .gap
                };
                solid >= scenario.walls().len() || gap(account.reach + 6) < gap(account.reach)
            }
            _ => true,
        }
    }
}
