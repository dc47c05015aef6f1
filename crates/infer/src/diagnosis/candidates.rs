//! Which knobs to measure, given where a loop first departs from the log.

use truearc_model::scenario::{Axis, Law};
use truearc_model::vector::{difference, direction, dot, length, only_axis};
use truearc_oracle::Scenario;

use super::evidence::{Evidence, Standard};
use super::game::Game;
use super::knob::{Coordinates, Cut, Fault, Group, Kept, Knob, Part};
use super::replay::Player;

/// All of some things, those that are alike, and each alone. `key` is `None` for one to leave out.
fn groups<T>(items: &[T], key: impl Fn(&T) -> Option<[f64; 2]>) -> Vec<Group> {
    let keys: Vec<(usize, [f64; 2])> =
        items.iter().enumerate().filter_map(|(at, it)| Some((at, key(it)?))).collect();
    let group = |test: &dyn Fn(usize, [f64; 2]) -> bool| {
        keys.iter()
            .filter(|(at, key)| test(*at, *key))
            .fold(0, |group, (at, _)| group | 1 << (*at).min(63))
    };
    let mut groups = vec![group(&|_, _| true)];
    for part in 0..2 {
        groups.extend(keys.iter().take(16).map(|(_, own)| group(&|_, key| key[part] == own[part])));
    }
    groups.extend(keys.iter().take(8).map(|(own, _)| group(&|at, _| at == *own)));
    let is_new = |&(at, group): &(usize, &Group)| *group != 0 && !groups[..at].contains(group);
    groups.iter().enumerate().filter(is_new).map(|(_, group)| *group).collect()
}

/// The scenario's own numbers, each as a ratio.
fn constants(scenario: &Scenario) -> Vec<Fault> {
    let (law, inputs, controls) = (scenario.law(), scenario.inputs(), scenario.controls());
    let target = |it: &truearc_model::scenario::Control| {
        it.toward.entries().map(|(_, speed)| speed.abs()).sum::<f64>()
    };
    let start = scenario.start().velocity;
    let axes = (0..3).filter(|&axis| start[axis] != 0.0);
    let own = [
        (Knob::Gravity, scenario.gravity().iter().any(|&part| part != 0.0)),
        (Knob::Drag, Axis::ALL.iter().any(|&axis| scenario.rate(axis) > 0.0)),
        (Knob::Coefficient, scenario.coefficient() > 0.0),
        (Knob::Brake, law == Law::Brake),
        (Knob::Stiffness, scenario.spring().is_some()),
        (Knob::SpringDamping, scenario.spring().is_some()),
        (Knob::Thrust, inputs.iter().any(|it| !it.acceleration.is_empty())),
        (Knob::Lift, scenario.lift() != 0.0),
        (Knob::SpinDecay, scenario.angular_drag() > 0.0),
        (Knob::Launch(None), axes.clone().count() > 0),
    ];
    let jumps = groups(inputs, |it| {
        let (axis, speed) =
            it.velocity.entries().chain(it.impulse.entries()).find(|it| it.1 != 0.0)?;
        Some([axis as f64, speed.abs()])
    });
    let knobs = (own.into_iter().filter(|(_, has)| *has).map(|(knob, _)| knob))
        .chain(
            groups(controls, |it| Some([it.acceleration?, target(it)])).into_iter().map(Knob::Run),
        )
        .chain(groups(controls, |it| Some([it.rate?, target(it)])).into_iter().map(Knob::Lerp))
        .chain(jumps.into_iter().map(Knob::Jump))
        .chain(
            groups(controls, |it| (target(it) > 0.0).then(|| [target(it); 2]))
                .into_iter()
                .take(3)
                .map(Knob::TopSpeed),
        )
        .chain(
            axes.clone().filter(|_| axes.clone().count() > 1).map(|axis| Knob::Launch(Some(axis))),
        );
    knobs.map(|knob| knob.at(1.0)).collect()
}

impl Evidence<'_> {
    /// The knobs to try on a loop that reproduces `reach` rows. Of two that fit alike, the earlier
    /// is named.
    pub fn candidates(&self, game: &Game, reach: usize) -> Vec<Fault> {
        let scenario = self.case.scenario;
        let mut faults = self.switches();
        faults.extend(constants(scenario));
        faults.extend(self.changes_of_coordinates());
        faults.extend([Knob::Move, Knob::Step(false)].map(|knob| knob.at(1.0)));
        faults.extend((!self.edges.is_empty()).then(|| Knob::Step(true).at(1.0)));
        faults.extend(self.at_contacts(game, reach));
        if self.standard != Standard::Near {
            faults.extend(self.in_flight(game, reach));
            faults.extend((scenario.law() == Law::None).then(|| Knob::Drag.at(0.0)));
            faults.extend(
                matches!(scenario.law(), Law::None | Law::Linear)
                    .then(|| Knob::Coefficient.at(0.0)),
            );
            faults.extend([Knob::StartVelocity, Knob::Push].map(|knob| knob.at(0.0)));
        }
        faults.extend(
            (scenario.has_surfaces() || scenario.spring().is_some()).then(|| Knob::Start.at(0.0)),
        );
        if !self.is_even {
            let timed = faults.clone().into_iter().filter(|fault| fault.knob.takes_dt());
            faults.extend(
                timed.flat_map(|fault| [-1, 1].map(|power| Fault { power, ..fault.clone() })),
            );
        }
        faults.retain(|fault| game.fault(|other| other.overlaps(fault.knob)).is_none());
        faults
    }

    /// The changes that have no number to fit.
    fn switches(&self) -> Vec<Fault> {
        let (scenario, log) = (self.case.scenario, self.case.log);
        let mut knobs = vec![Knob::Shift(1), Knob::Shift(-1), Knob::EngineClamp];
        let laws = [Law::Linear, Law::Fading, Law::Launch];
        let others =
            laws.into_iter().filter(|&law| law != scenario.law() && laws.contains(&scenario.law()));
        knobs.extend(others.map(Knob::Law));
        knobs.extend(scenario.wind().iter().any(|&part| part != 0.0).then_some(Knob::NoWind));
        knobs.extend(scenario.max_fall_speed().map(|_| Knob::NoFallCap));
        knobs.extend([Kept::Applied, Kept::Thrust, Kept::Everything].map(Knob::Uncleared));
        for moves in [false, true] {
            // Where it lands, a body is put on the surface, which need not be at a whole number.
            let is_whole = |axis: usize| {
                let value = |pair: &[truearc_log::Row]| {
                    pair[1].position[axis] - f64::from(moves) * pair[0].position[axis]
                };
                let values = self.rows.windows(2).take(2000).map(value);
                let broken =
                    values.clone().filter(|value| (value - value.round()).abs() > 1e-6).count();
                log.position.present[axis] && broken * 10 <= values.count()
            };
            let axes = [0, 1, 2].map(is_whole);
            let cuts = [Cut::TowardsZero, Cut::Down, Cut::Nearest].map(|cut| Knob::Whole {
                cut,
                moves,
                axes,
            });
            knobs.extend(cuts.into_iter().filter(|_| axes != [false; 3]));
        }
        knobs.into_iter().map(|knob| knob.at(1.0)).collect()
    }

    fn changes_of_coordinates(&self) -> Vec<Fault> {
        let (axes, same) = (self.case.log.position.axes(), Coordinates::SAME);
        let with = |change, scales, shifts| Coordinates { scales, shifts, ..change };
        let mut changes = vec![with(same, true, false), with(same, false, true)];
        for axis in axes.clone() {
            let flip = Coordinates {
                signs: [0, 1, 2].map(|it| if it == axis { -1.0 } else { 1.0 }),
                ..same
            };
            // With its origin free, an axis that never moves is its own mirror image.
            let moves =
                self.rows.iter().any(|row| row.position[axis] != self.rows[0].position[axis]);
            changes.push(flip);
            changes.extend(
                [with(flip, false, true), with(flip, true, true)].into_iter().filter(|_| moves),
            );
            for other in axes.clone().filter(|&other| other > axis) {
                let mut swap = same;
                swap.sources.swap(axis, other);
                changes.extend([swap, with(swap, true, false)]);
            }
        }
        changes.push(with(same, true, true));
        changes.into_iter().map(|change| Knob::Coordinates(change).at(1.0)).collect()
    }

    /// The log's mean velocity over the rows just after `row`.
    fn velocity_after(&self, row: usize) -> [f64; 3] {
        let last = (row + 4).min(self.rows.len() - 1);
        let (from, to) = (&self.rows[row.min(last - 1)], &self.rows[last]);
        difference(to.position, from.position).map(|part| part / (to.time - from.time))
    }

    /// Limits and changes of gravity that would begin where the log departs.
    fn in_flight(&self, game: &Game, reach: usize) -> Vec<Fault> {
        let (gravity, velocity) =
            (self.case.scenario.table.gravity.values, self.velocity_after(reach));
        let mut faults =
            Vec::from_iter(only_axis(gravity).map(|axis| Knob::FallCap.at(velocity[axis].abs())));
        faults.extend(
            self.case
                .log
                .position
                .axes()
                .map(|axis| Knob::Clamp(Some(axis)).at(velocity[axis].abs())),
        );
        faults.push(Knob::Clamp(None).at(length(velocity)));
        faults.retain(|fault| fault.values[0] > 0.0);
        if let Some(down) = direction(gravity) {
            let mut parts = vec![Part::Falling, Part::Rising];
            let path = self.path(game, reach);
            // The change shows only once it has grown past the log's precision.
            for row in (2..path.len()).rev().take(6) {
                let fall = |row: usize| dot(path[row][1], down).abs();
                let edge =
                    |share: f64| Part::SlowerThan(fall(row) + share * (fall(row - 1) - fall(row)));
                parts.extend(
                    [0.01, 0.99].map(edge).into_iter().filter(|_| fall(row) < fall(row - 1)),
                );
                parts.push(Part::After(self.rows[row].time - 1e-3 / self.hz));
            }
            faults.extend(parts.into_iter().map(|part| Knob::GravityWhile(part).at(1.0)));
        }
        faults
    }

    fn at_contacts(&self, game: &Game, reach: usize) -> Vec<Fault> {
        let scenario = self.case.scenario;
        let player = Player::new(scenario, game, &self.edges, 1.0 / self.hz);
        let Some(room) = player.map(|it| it.stepper.room).filter(|it| !it.solids.is_empty()) else {
            return Vec::new();
        };
        let at = reach.min(self.rows.len() - 1);
        let gap = |solid: usize, row: usize| {
            room.probe(solid, self.rows[row].position, self.rows[row].time).gap
        };
        let mut nearest: Vec<usize> = (0..room.solids.len()).collect();
        nearest.sort_by(|&a, &b| gap(a, at).total_cmp(&gap(b, at)));
        let mut faults = Vec::new();
        for &solid in nearest.iter().take(2) {
            faults.push(Knob::Through(solid, self.rows[at.saturating_sub(4)].time).at(0.0));
            // The log turns at its least gap, or within a frame's move of it.
            let turn = (at.saturating_sub(2)..self.rows.len() - 1)
                .find(|&row| gap(solid, row + 1) >= gap(solid, row));
            faults.extend(turn.map(|row| Knob::Radius.at(gap(solid, row))));
        }
        let own = room.solids[nearest[0]].restitution;
        let alike = (room.solids.iter().enumerate()).filter(|(_, solid)| solid.restitution == own);
        let mut groups =
            vec![alike.fold(0, |group, (at, _)| group | 1 << at.min(63)), 1 << nearest[0].min(63)];
        groups.dedup();
        // A rebound below the resting speed has no effect to measure.
        faults.extend(groups.into_iter().map(|group| Knob::Restitution(group).at(own.max(0.2))));
        let impacts = self.impacts(game, reach + 1);
        let bounces = impacts.iter().filter(|impact| impact.speeds[1] > 0.0);
        faults.extend(
            bounces
                .skip(1)
                .collect::<Vec<_>>()
                .iter()
                .rev()
                .take(2)
                .map(|impact| Knob::Threshold(impact.speeds[0] * 1.001).at(0.0)),
        );
        faults.extend([Knob::Rub(true).at(1.0), Knob::Rub(false).at(1.0)]);
        // A ball that grips shows only that the friction is enough, so the fit starts from little.
        faults.push(Knob::Friction.at(0.01));
        faults.extend(scenario.inertia().map(|_| Knob::Inertia.at(1.0)));
        faults
    }
}
