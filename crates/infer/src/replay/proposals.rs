//! The edits to try, given where a loop first departs from the log, each with its prior.

use truearc_loop::{Forces, Impact, Operation, Rounding, Statement, Truncated, When};
use truearc_model::scenario::{Condition, Control, Law};
use truearc_model::vector::{dot, length, only_axis};

use super::clock::{COMMON_RATES, Sampling, Timestep};
use super::edit::{Change, Coordinates, Edit, Form, Likeness, Lines, Prior, is_share, size};
use super::evidence::{Evidence, Standard};
use super::hypothesis::Hypothesis;
use super::known::{LIKELY, SECOND_CHOICE, UNLIKELY, tunings};
use super::play::RESTING_FRAMES;

/// A change shows only once it has grown past the log's precision, within about this many rows.
const ROWS_TO_SHOW: usize = 6;
/// Of the buttons before a departure, only the latest are suspected.
const MOST_BUTTONS: usize = 8;
/// The price of a time or a speed at which something begins.
const ONSET: f64 = 8.0;
/// More steps than this in a frame are a stall, which loops cut short.
const MOST_STEPS: usize = 16;
/// The first rows of a long log say enough of its sizes and digits.
const ROWS_READ: usize = 2000;
/// Gravity that falls below this share from some moment on is a limit on the fall.
const FAINTEST_GRAVITY: f64 = 0.05;
/// A fault of a contact is plain once it is this many times what a frame changes.
const BEYOND_A_FRAME: f64 = 1.2;
/// A spin that has decayed by this many times e before it shows is a contact that ignores it.
const SPIN_GONE: f64 = 3.0;
/// A contact that loses less than this share along a surface may be any engine's.
const LEAST_RUB: f64 = 0.05;
/// Nearer to 1 than this, a factor is more likely a wrong constant than a unit.
const UNIT_BLUR: f64 = 0.33;
/// A damping along gravity alone is a lerp of the whole velocity. A slower one than this, a second,
/// would steer nothing.
const SLOWEST_LERP: f64 = 1.0;

impl Evidence<'_> {
    /// The edits to add to a loop that reproduces `reach` rows.
    pub fn proposals(&self, hypothesis: &Hypothesis, reach: usize) -> Vec<Edit> {
        let hz = hypothesis.style.clock.hz;
        let mut edits = self.of_statements(self.row(reach + 1).time, hz);
        edits.extend(self.of_the_whole_loop());
        edits.extend(self.of_coordinates());
        edits.extend(self.of_the_start());
        if hypothesis.style.clock.sampling == Sampling::Frames {
            edits.extend(self.of_the_timestep(hz));
        }
        if self.standard != Standard::Near {
            edits.extend(self.further_statements(hypothesis, reach));
        }
        // The work may run out, so the likelier kind goes first.
        let lands = (reach.saturating_sub(2)..reach + ROWS_TO_SHOW).any(|row| self.is_landing(row));
        let place = if lands { 0 } else { edits.len() };
        edits.splice(place..place, self.of_contacts(hypothesis, reach));
        // The likeliest known numbers need no fit, and one may be too far for a fit to find.
        let known = edits.iter().filter(|it| it.is_free).flat_map(|it| self.likely_edits(it, hz));
        edits.splice(0..0, known.collect::<Vec<_>>());
        edits.sort_by_key(Edit::is_fitted);
        edits.retain(|edit| !hypothesis.changes().any(|other| self.overlap(other, edit.change)));
        edits
    }

    /// Each statement that has acted by `time`, alone and with those like it.
    fn of_statements(&self, time: f64, hz: f64) -> Vec<Edit> {
        let statements = &self.baseline.game.statements;
        let acts =
            |&line: &usize| statements[line].condition.at <= time && size(&statements[line]) != 0.0;
        let (always, mut buttons): (Vec<usize>, Vec<usize>) = (0..statements.len())
            .filter(acts)
            .partition(|&line| statements[line].condition.is_always());
        buttons.sort_by(|&a, &b| statements[b].condition.at.total_cmp(&statements[a].condition.at));
        let (mut edits, mut seen) = (Vec::new(), Vec::<Vec<usize>>::new());
        for first in always.into_iter().chain(buttons.into_iter().take(MOST_BUTTONS)) {
            let own = &statements[first];
            let spring = (own.operation == Operation::Spring).then_some(Likeness::Spring);
            for likeness in
                [Likeness::Operation, Likeness::Constant, Likeness::Target, Likeness::None]
                    .into_iter()
                    .chain(spring)
            {
                let lines = Lines { first, likeness };
                let members: Vec<usize> = lines.among(statements).collect();
                if !seen.contains(&members) {
                    seen.push(members);
                    edits.extend(self.of_lines(lines, time, hz));
                }
            }
        }
        edits
    }

    fn of_lines(&self, lines: Lines, time: f64, hz: f64) -> Vec<Edit> {
        let own = &self.baseline.game.statements[lines.first];
        let prior = match own.operation {
            Operation::Move => Prior::POSITIVE,
            Operation::DampSpin if self.case.scenario.lift() == 0.0 => {
                Prior { unit: size(own), most: SPIN_GONE / (size(own) * time), ..Prior::RATIO }
            }
            _ => Prior { unit: size(own), ..Prior::RATIO },
        };
        let mut forms = vec![(Form::Sound, 0.0)];
        let is_timeless = matches!(
            own.operation,
            Operation::ScaleGravity | Operation::ScaleVelocity | Operation::LimitFall
        );
        if !self.frames.are_even() && !is_timeless {
            forms.extend([(Form::PerFrame, UNLIKELY), (Form::TimesDt, UNLIKELY)]);
            forms.extend(
                (own.operation == Operation::Damp).then_some((Form::FactorTimesDt, UNLIKELY)),
            );
        }
        let constant = |(form, rarity)| {
            Edit::new(Change::Constant(lines, form), rarity).fitted_from(1.0, prior)
        };
        let mut edits: Vec<Edit> = forms.into_iter().map(constant).collect();
        if let Operation::MoveToward { target } | Operation::LerpVelocity { target } = own.operation
            && target != 0.0
        {
            let prior = Prior { unit: target.abs(), ..Prior::RATIO };
            edits.push(Edit::new(Change::Target(lines), LIKELY).fitted_from(1.0, prior));
        }
        let spares_an_axis =
            (0..3).any(|axis| self.axes()[axis] && own.sound_constant(1.0)[axis] == 0.0);
        if is_share(own.operation) && spares_an_axis {
            edits.push(Edit::new(Change::Axes(lines), LIKELY));
        }
        if own.operation == Operation::LimitFall {
            edits.push(Edit::new(Change::Drop(lines.first), LIKELY));
        }
        if own.condition.until.is_some() {
            let rates = tunings(self.case.scenario, hz, self.frames.are_even())
                .into_iter()
                .filter(|it| it.0 > 1.0);
            edits.extend(
                rates.map(|(tuned, bits)| Edit::new(Change::Timer(lines, tuned), LIKELY + bits)),
            );
        }
        edits
    }

    /// Those with no number to fit, which belong to no one statement.
    fn of_the_whole_loop(&self) -> Vec<Edit> {
        let (game, log) = (&self.baseline.game, self.case.log);
        let added = |operation| Statement::new(operation, 1.0);
        let mut changes = Vec::from(
            [Forces::Applied, Forces::Thrust, Forces::All]
                .map(|it| Change::Add(added(Operation::KeepForce(it)))),
        );
        let laws = [Law::Linear, Law::Fading, Law::Launch];
        changes.extend(
            laws.into_iter()
                .filter(|&law| law != game.law && laws.contains(&game.law))
                .map(Change::Law),
        );
        changes.extend((game.drag_wind != [0.0; 3]).then_some(Change::NoWind));
        // Where it lands, a body is put on the surface, which need not be at a whole number.
        let whole_axes = |is_move: bool| {
            let pairs = self.rows.windows(2).take(ROWS_READ);
            [0, 1, 2].map(|axis| {
                let values = pairs
                    .clone()
                    .map(|it| it[1].position[axis] - f64::from(is_move) * it[0].position[axis]);
                let broken =
                    values.clone().filter(|value| (value - value.round()).abs() > 1e-6).count();
                log.position.present[axis] && broken * 10 <= values.count()
            })
        };
        let mut parts =
            vec![(Truncated::Position, whole_axes(false)), (Truncated::Move, whole_axes(true))];
        // A body that stands still is at whole numbers by chance, unless its velocity says that it moves.
        if log.velocity.is_empty()
            && self.rows.iter().all(|row| row.position == self.rows[0].position)
        {
            parts.clear();
        }
        let along_gravity = self.gravity().map(|it| it != 0.0);
        for axes in [[true; 3], along_gravity] {
            parts.extend([(Truncated::Velocity, axes), (Truncated::StoredVelocity, axes)]);
        }
        for (part, axes) in parts.into_iter().filter(|(_, axes)| *axes != [false; 3]) {
            changes.extend(
                Rounding::ALL.map(|it| {
                    Change::Add(Statement { axes, ..added(Operation::Truncate(part, it)) })
                }),
            );
        }
        changes.into_iter().map(|change| Edit::new(change, 2.0 * LIKELY)).collect()
    }

    /// A wrong step moves the body as a move that lacks dt does, which is the commoner bug.
    fn of_the_timestep(&self, hz: f64) -> Vec<Edit> {
        let stated = Some(self.case.scenario.hz()).filter(|it| !COMMON_RATES.contains(it));
        let usual = stated.into_iter().chain(COMMON_RATES);
        // A step may be rounded to milliseconds, be counted in them, or be left out.
        let odd = [1e3 / (1e3 / hz).floor(), 1e3 / (1e3 / hz).ceil(), hz / 1e3, 1.0];
        let mut steps = Vec::new();
        for hz in usual.clone().chain(odd).filter(|it| it.is_finite()) {
            let ways =
                [false, true].into_iter().filter(|&it| !it || !self.baseline.edges.is_empty());
            steps.extend(ways.map(|times_buttons| Timestep::Fixed { hz, times_buttons }));
        }
        let dropping =
            |hz| [1, MOST_STEPS].map(|most_steps| Timestep::DropsRemainder { hz, most_steps });
        steps.extend(usual.flat_map(dropping));
        let steps =
            steps.into_iter().map(|it| Edit::new(Change::Timestep(it), LIKELY + SECOND_CHOICE));
        // No state comes before the start.
        let shifts = [1, -1].into_iter().filter(|&by| by > 0 || self.rows[0].time * hz > 0.5);
        shifts.map(|by| Edit::new(Change::Shift(by), 2.0 * LIKELY)).chain(steps).collect()
    }

    /// A size that is usual for the log's positions.
    fn extent(&self) -> f64 {
        let first = self.rows.iter().take(ROWS_READ).map(|row| length(row.position));
        first.fold(self.bounds[0].position, f64::max)
    }

    fn of_coordinates(&self) -> Vec<Edit> {
        let same =
            Coordinates { sources: [0, 1, 2], signs: [1.0; 3], scales: false, shifts: false };
        let with = |change, scales, shifts| Coordinates { scales, shifts, ..change };
        let mut changes =
            vec![with(same, true, false), with(same, false, true), with(same, true, true)];
        for axis in self.case.log.position.axes() {
            let mut flip = same;
            flip.signs[axis] = -1.0;
            changes.push(flip);
            // With its origin free, an axis that never moves is its own mirror image.
            if self.rows.iter().any(|row| row.position[axis] != self.rows[0].position[axis]) {
                changes.extend([
                    with(flip, false, true),
                    with(flip, true, false),
                    with(flip, true, true),
                ]);
            }
            for other in self.case.log.position.axes().filter(|&other| other > axis) {
                let mut swap = same;
                swap.sources.swap(axis, other);
                changes.extend([swap, with(swap, true, false)]);
            }
        }
        let edit = |own: Coordinates| {
            // From the origin, centimetres are also a move that lacks dt at 100 Hz.
            let edit = Edit::new(
                Change::Coordinates(own),
                if own.scales { SECOND_CHOICE } else { LIKELY },
            );
            let prior = Prior { blur: UNIT_BLUR, ..Prior::POSITIVE };
            if own.scales {
                edit.fitted_from(1.0, prior)
            } else {
                Edit { prior: Prior { scale: self.extent(), ..prior }, ..edit }
            }
        };
        changes.into_iter().map(edit).collect()
    }

    fn of_the_start(&self) -> Vec<Edit> {
        let (scenario, velocity) = (self.case.scenario, self.baseline.game.start.velocity);
        let launch = |only: Option<usize>| {
            let unit = only.map_or(length(velocity), |axis| velocity[axis].abs());
            Edit::new(Change::Launch(only), SECOND_CHOICE)
                .fitted_from(1.0, Prior { unit, ..Prior::RATIO })
        };
        let axes: Vec<usize> = (0..3).filter(|&axis| velocity[axis] != 0.0).collect();
        let mut edits = Vec::from_iter((!axes.is_empty()).then(|| launch(None)));
        edits.extend(axes.iter().filter(|_| axes.len() > 1).map(|&axis| launch(Some(axis))));
        if scenario.has_surfaces() || scenario.spring().is_some() {
            edits.push(vector(Change::StartPosition, self.extent()));
        }
        edits
    }

    /// Forces and limits that the scenario lacks, which would begin where the log departs.
    fn further_statements(&self, hypothesis: &Hypothesis, reach: usize) -> Vec<Edit> {
        let (game, gravity, hz) = (&self.baseline.game, self.gravity(), hypothesis.style.clock.hz);
        let velocity = self.mean_velocity(reach, reach + 4);
        let speed =
            length(velocity).max(length(game.start.velocity)) + self.bounds[0].position * hz;
        let mut edits = vec![
            vector(Change::StartVelocity, speed),
            vector(Change::Push, length(gravity) + speed),
        ];
        let mut add = |it, rarity, from, prior| edits.push(further(it, rarity, from, prior));
        let (one, absent) = (|it| Statement::new(it, 1.0), Prior { stated: 0.0, ..Prior::RATIO });
        if game.law == Law::None {
            add(one(Operation::Damp), SECOND_CHOICE, 0.0, absent);
            if let Some(axis) = only_axis(gravity).filter(|_| self.axes()[1]) {
                add(
                    one(Operation::Damp).on(axis),
                    0.0,
                    0.0,
                    Prior { blur: SLOWEST_LERP, least: 0.0, ..absent },
                );
            }
        }
        if matches!(game.law, Law::None | Law::Linear) {
            add(
                one(Operation::QuadraticDrag),
                SECOND_CHOICE,
                0.0,
                Prior { scale: 1.0 / speed, ..absent },
            );
        }
        // What shows just after a landing is the contact's doing: a speculative one slows the body.
        if (0..2 * ROWS_TO_SHOW).any(|rows| self.is_landing(reach.saturating_sub(rows))) {
            edits.extend(self.changes_of_gravity(hypothesis, 0));
            return edits;
        }
        let mut limit = |statement: Statement, speed: f64| {
            if speed > 0.0 {
                add(
                    statement,
                    LIKELY,
                    speed,
                    Prior { stated: 0.0, scale: speed, ..Prior::POSITIVE },
                );
            }
        };
        if let Some(axis) =
            only_axis(gravity).filter(|_| self.case.scenario.max_fall_speed().is_none())
        {
            let fall = Statement::new(Operation::LimitFall, gravity[axis].signum());
            limit(fall.on(axis), velocity[axis].abs());
        }
        limit(one(Operation::LimitSpeed), length(velocity));
        for axis in self.case.log.position.axes() {
            limit(one(Operation::LimitAxes).on(axis), velocity[axis].abs());
        }
        edits.extend(self.changes_of_gravity(hypothesis, reach));
        edits
    }

    /// Whether the log comes to a surface at a row, or within a frame of it.
    fn is_landing(&self, row: usize) -> bool {
        let (room, rows) =
            (&self.baseline.game.room, [row.saturating_sub(2), row].map(|it| self.row(it)));
        (0..room.solids.len()).any(|solid| {
            let [before, now] = rows.map(|row| room.probe(solid, row.position, row.time).gap);
            before - now > now.max(self.bounds[0].position)
        })
    }

    /// While it rises or falls, and from each of the last rows before `reach`.
    fn changes_of_gravity(&self, hypothesis: &Hypothesis, reach: usize) -> Vec<Edit> {
        if self.gravity() == [0.0; 3] {
            return Vec::new();
        }
        let scaled = |control: Control, rarity: f64, least: f64| {
            let statement = Statement::new(Operation::ScaleGravity, 1.0).when(When::from(&control));
            further(
                statement,
                rarity,
                1.0,
                Prior { unit: length(self.gravity()), least, ..Prior::RATIO },
            )
        };
        let when = |condition| Control::new().when(condition);
        let mut edits = vec![
            scaled(when(Condition::Falling), 0.0, f64::MIN),
            scaled(when(Condition::Rising), UNLIKELY, f64::MIN),
        ];
        let path = self.path(hypothesis, reach);
        let fall = |row: usize| dot(path[row][1], self.baseline.game.down).abs();
        for row in (2..path.len()).rev().take(ROWS_TO_SHOW) {
            // The edge is somewhere between the speeds of two frames.
            for share in [0.01, 0.99].into_iter().filter(|_| fall(row) < fall(row - 1)) {
                let speed = fall(row) + share * (fall(row - 1) - fall(row));
                edits.push(scaled(Control::new().slower_than(speed), ONSET, f64::MIN));
            }
            let time = (self.rows[row - 1].time + self.rows[row].time) / 2.0;
            edits.push(scaled(
                when(Condition::Airborne).at(time),
                ONSET + UNLIKELY,
                FAINTEST_GRAVITY,
            ));
        }
        edits
    }

    fn of_contacts(&self, hypothesis: &Hypothesis, reach: usize) -> Vec<Edit> {
        let (room, hz, at) =
            (&self.baseline.game.room, hypothesis.style.clock.hz, reach.min(self.rows.len() - 1));
        let probe = |solid: usize, row: usize| {
            room.probe(solid, self.rows[row].position, self.rows[row].time)
        };
        let mut nearest: Vec<(f64, usize)> =
            (0..room.solids.len()).map(|it| (probe(it, at).gap, it)).collect();
        nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Some(&(_, solid)) = nearest.first() else { return Vec::new() };
        let fitted = |change, from, prior| Edit::new(change, LIKELY).fitted_from(from, prior);
        // Ways of bouncing differ by a frame's move, and by a frame's gravity.
        let velocity = self.mean_velocity(at.saturating_sub(3), at.saturating_sub(1));
        let speed = dot(velocity, probe(solid, at.saturating_sub(1)).normal).abs();
        let (moved, fall) = (speed / hz, length(self.gravity()) / hz);

        let mut edits = Vec::new();
        for &(_, solid) in nearest.iter().take(2) {
            edits.push(Edit::new(
                Change::Overlook(solid, self.rows[at.saturating_sub(4)].time),
                UNLIKELY,
            ));
            // The log turns at its least gap, or within a frame's move of it.
            let gap = |row: usize| probe(solid, row).gap;
            let turn =
                (at.saturating_sub(2)..self.rows.len() - 1).find(|&row| gap(row + 1) >= gap(row));
            let prior = Prior {
                stated: 0.0,
                scale: room.radius + moved + self.bounds[at].position,
                blur: BEYOND_A_FRAME * moved,
                ..Prior::RATIO
            };
            edits.extend(turn.map(|row| fitted(Change::Radius, gap(row), prior)));
        }
        // A rebound below the resting speed has no effect to measure, so the fit starts above it.
        let stated = room.solids[solid].restitution;
        let prior =
            Prior { stated, least: -0.05, blur: BEYOND_A_FRAME * fall / speed, ..Prior::RATIO };
        let likes = [true, false].into_iter().take(room.solids.len());
        edits.extend(likes.map(|with_its_like| {
            fitted(Change::Restitution { solid, with_its_like }, stated.max(0.2), prior)
        }));
        if room.solids.iter().any(|it| it.felt_velocity != [0.0; 3]) {
            edits.push(Edit::new(Change::StillSurfaces, LIKELY));
        }
        // A first impact that does not bounce is a restitution of zero.
        let mut bounces = self.impacts(hypothesis, reach + 1);
        bounces.retain(|it| it.outward > 0.0);
        for Impact { inward, .. } in bounces.iter().skip(1).rev().take(2) {
            edits.push(Edit::new(Change::Threshold(*inward), ONSET));
        }
        let share = Prior { least: -0.01, most: 1.0, blur: LEAST_RUB, ..Prior::RATIO };
        if room.solids[solid].friction == 0.0 {
            edits
                .extend([0.0, RESTING_FRAMES * fall].map(|it| fitted(Change::Rub(it), 1.0, share)));
        }
        // A ball that grips shows only that the friction is enough, so the fit starts from little.
        // Too little friction on a ball that spins is also a contact that ignores the spin.
        let stated = room.solids[solid].friction;
        let least = if room.inertia.is_some() { stated } else { 0.0 };
        edits.push(fitted(Change::Friction, 0.01, Prior { stated, least, ..Prior::RATIO }));
        edits.extend(
            room.inertia
                .map(|unit| fitted(Change::Inertia, 1.0, Prior { unit, ..Prior::POSITIVE })),
        );
        edits
    }
}

/// A further statement, whose constant is fitted.
fn further(statement: Statement, rarity: f64, from: f64, prior: Prior) -> Edit {
    Edit::new(Change::Add(statement), rarity).fitted_from(from, prior)
}

/// An edit by a vector, for which `scale` is a usual size.
fn vector(change: Change, scale: f64) -> Edit {
    Edit { prior: Prior { scale, ..Prior::RATIO }, ..Edit::new(change, LIKELY) }
}
