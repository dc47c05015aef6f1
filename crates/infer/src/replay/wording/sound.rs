//! What makes a loop with the right numbers fail: too long a step, a late bounce, or its rule's bias.

use truearc_log::Motion;
use truearc_loop::{Collision, FACTORS, Mistakes, Operation, Resolution, Statement};
use truearc_measure::findings::{Cause, Diagnosis};
use truearc_measure::measure::observed_order;
use truearc_measure::track::{Height, ROWS_FROM_START, rises};
use truearc_message::digits::brief;
use truearc_message::text::significant;
use truearc_model::geometry::Shape;
use truearc_model::rule::Factor;
use truearc_model::scenario::Law;
use truearc_model::vector::{add_scaled, difference, direction, dot, length};

use super::contact::tunnelling;
use crate::replay::clock::{Clock, Sampling};
use crate::replay::edit::{Change, Edit, size};
use crate::replay::evidence::{Evidence, Standard};
use crate::replay::hypothesis::{Hypothesis, Trial};
use crate::replay::style::Style;

const RATES: [f64; 24] = [
    30.0, 50.0, 60.0, 90.0, 120.0, 144.0, 180.0, 240.0, 300.0, 360.0, 480.0, 600.0, 720.0, 1e3,
    1.5e3, 2e3, 3e3, 5e3, 1e4, 2e4, 3e4, 5e4, 1e5, 2e5,
];
/// The work of the search for a passing rate, in frames, and the states of a run that are judged.
const MOST_WORK: f64 = 6e5;
const STATES_JUDGED: usize = 1500;
/// A spring whose swing is this many times the right one has grown.
const GROWN: f64 = 1.5;
/// The rows past a failure in which its cause is looked for.
const ROWS_SEARCHED: usize = 5000;
/// The cosine between the normals of two sides of a solid, beyond which they face apart.
const OPPOSITE: f64 = -0.5;
/// A loss of energy that is worth telling.
const LEAST_ENERGY_SHARE: f64 = 0.05;

impl Evidence<'_> {
    /// The causes that lie in the loop's style. Its bias is one only if it `is_whole`.
    pub fn without_a_bug(&self, trial: &Trial, is_whole: bool) -> Vec<Diagnosis> {
        let style = &trial.hypothesis.style;
        let resolution = Resolution::Named(Collision::TimeOfImpact);
        let on_time = Hypothesis::sound(Style { resolution, ..style.clone() });
        if !is_whole {
            // One bounce may be an engine's, which by chance is like a loop's.
            let impacts =
                self.impacts(&trial.hypothesis, trial.reach.min(self.case.failure + ROWS_SEARCHED));
            let is_shown = trial.reach > self.case.failure
                && impacts.iter().filter(|it| it.outward > 0.0).count() > 2;
            return Vec::from_iter(self.late_bounce(trial, &on_time).filter(|_| is_shown));
        }
        if let Some(cause) = self.unstable(style).or_else(|| self.missed_bounce(trial)) {
            return vec![cause];
        }
        match self.late_bounce(trial, &on_time) {
            // A way of bouncing that only comes near is an engine's solver, as likely as not.
            Some(_) if self.standard == Standard::Near => Vec::new(),
            Some(late) if self.passes(&on_time) => vec![late],
            Some(late) => {
                let mut bias = self.bias(&on_time);
                if self.impacts(&trial.hypothesis, self.case.failure + 1).is_empty() {
                    bias.finding += "; this is what leaves the tolerance first, before any bounce";
                }
                vec![late, bias]
            }
            None => vec![self.bias(&Hypothesis::sound(style.clone()))],
        }
    }

    /// Whether the check would pass this loop.
    pub fn passes(&self, hypothesis: &Hypothesis) -> bool {
        let path = self.path(hypothesis, self.rows.len());
        let run = self.rows.iter().map(|row| row.time).zip(path.iter().copied());
        path.len() == self.rows.len()
            && (self.case.passes)(
                &run.step_by(path.len().div_ceil(STATES_JUDGED)).collect::<Vec<_>>(),
            )
    }

    /// The scenario's statement with the largest constant, of those with a wanted operation.
    fn strongest(&self, is_wanted: fn(Operation) -> bool) -> Option<Statement> {
        let wanted = self.baseline.game.statements.iter().filter(|it| is_wanted(it.operation));
        wanted.max_by(|a, b| size(a).total_cmp(&size(b))).copied()
    }

    /// An explicit step keeps `1 - k h` of the velocity, which is negative once `k h > 1`. A spring
    /// is unstable if its swing grows.
    fn unstable(&self, style: &Style) -> Option<Diagnosis> {
        let (game, stepping, hz) =
            (&self.baseline.game, &self.baseline.steppings[style.stepping], style.clock.hz);
        let most = |is_wanted| self.strongest(is_wanted).map_or(0.0, |it| size(&it));
        let reverses = |what: &str, rate: f64, fix: String| {
            let [times, hz, rate] = [rate / hz, hz, rate].map(brief);
            let finding = format!(
                "the step is too long: at {hz} Hz {what} takes {times} times the velocity in one frame, and so reverses it, as it does at any rate below {rate} Hz"
            );
            Diagnosis::new(
                Cause::UnstableStep,
                finding,
                "use a factor that stays between 0 and 1, or shorter steps",
                fix,
            )
        };
        let speed = self
            .case
            .exact
            .iter()
            .map(|it| length(difference(it[1], game.wind)))
            .fold(0.0, f64::max);
        let linear = most(|it| it == Operation::Damp);
        let drag = linear + most(|it| it == Operation::QuadraticDrag) * speed;
        if drag > hz && matches!(stepping.integrator.scheme.factor(), Factor::Taylor(_)) {
            let drags = game
                .statements
                .iter()
                .filter(|it| matches!(it.operation, Operation::Damp | Operation::QuadraticDrag));
            let fix: Vec<String> =
                drags.filter(|it| size(it) > 0.0).map(|it| self.code(*it)).collect();
            return Some(reverses("the drag", drag, fix.join("\n")));
        }
        let lerp = self.strongest(|it| matches!(it, Operation::LerpVelocity { .. }));
        if let Some(lerp) = lerp.filter(|it| size(it) > hz && style.decay == Some(FACTORS[0])) {
            return Some(reverses("the lerp", size(&lerp), self.code(lerp)));
        }

        let stiffness = size(&self.strongest(|it| it == Operation::Spring)?);
        let damping = most(|it| it == Operation::DampSpring);
        let swing = |path: &mut dyn Iterator<Item = Motion>| {
            let anchors =
                self.rows.iter().map(|row| add_scaled(game.anchor, row.time, game.anchor_velocity));
            anchors
                .zip(path)
                .map(|(anchor, it)| self.case.log.position.distance(it[0], anchor))
                .fold(0.0, f64::max)
        };
        let growth = swing(&mut self.rows.iter().map(|row| row.motion()))
            / swing(&mut self.case.exact.iter().copied());
        let harm = if growth > GROWN {
            format!("swings {} times as far as it should", significant(growth, 2))
        } else {
            (damping + linear > hz).then(|| "lets the damping reverse the velocity".into())?
        };
        let finding = format!(
            "the step is too long for the spring: at {} Hz {} {harm}",
            brief(hz),
            stepping.describe()
        );
        let [k, c] = [stiffness, damping].map(brief);
        let fix = format!(
            "v = (v + {k} * (anchor - p) * dt) / (1 + {c} * dt + {k} * dt * dt); p += v * dt"
        );
        let help = "step the spring implicitly, which is stable at any rate, or in substeps";
        Some(Diagnosis::new(Cause::UnstableStep, finding, help, fix))
    }

    /// A loop that only looks at where a step ends can jump a thin obstacle: the straight line between
    /// two rows enters it, and they are on opposite sides. To clip a corner is no such thing.
    fn missed_bounce(&self, Trial { hypothesis, reach }: &Trial) -> Option<Diagnosis> {
        let mut stepper =
            self.stepper(hypothesis).filter(|_| !self.case.scenario.obstacles().is_empty())?;
        stepper.room.mistakes = Some(Mistakes::default());
        let (room, mut missed) = (&self.baseline.game.room, Vec::new());
        self.play_on(
            &mut stepper,
            hypothesis,
            (self.case.failure + ROWS_SEARCHED).min(*reach),
            |row, seen| {
                missed.extend((seen.missed > missed.len()).then_some(row));
                true
            },
        );
        let crosses = |&row: &usize| {
            let rows = [self.row(row.saturating_sub(1)), self.row(row)];
            let moved = length(difference(rows[1].position, rows[0].position));
            (0..room.solids.len()).any(|solid| {
                let [before, after] = rows.map(|row| room.probe(solid, row.position, row.time));
                before.gap.max(after.gap) < moved && dot(before.normal, after.normal) < OPPOSITE
            })
        };
        let line = self.row(missed.into_iter().find(crosses)?).line;
        let finding = format!(
            "the body passes through an obstacle at line {line}: one step takes it from one side to the other"
        );
        Some(tunnelling(finding, self.case.scenario.radius()))
    }

    /// A way of bouncing is a cause if bouncing on time would pass, or would move the path by much.
    fn late_bounce(
        &self,
        Trial { hypothesis, reach }: &Trial,
        on_time: &Hypothesis,
    ) -> Option<Diagnosis> {
        let (Style { resolution, clock, .. }, rows) =
            (&hypothesis.style, (self.case.failure + ROWS_SEARCHED).min(*reach));
        let way = resolution.lateness()?;
        let solids = &self.baseline.game.room.solids;
        let bounces =
            |it: &truearc_loop::Impact| it.outward > 0.0 && solids[it.solid].restitution > 0.0;
        let impact = self.impacts(hypothesis, rows).into_iter().find(bounces)?;
        let (own, timely) = (self.path(hypothesis, rows), self.path(on_time, rows));
        let error = |path: &[Motion]| self.apart(path, self.case.exact.iter().copied());
        let matters = match resolution {
            Resolution::Mirror => error(&own) > 1.5 * error(&timely),
            _ => self.apart(&own, timely.iter().copied()) > self.case.tolerance / 2.0,
        };
        (matters || self.passes(on_time)).then_some(())?;
        let fall = dot(impact.normal, self.gravity()).abs() / clock.hz;
        let cost = match resolution {
            Resolution::Ahead if fall > 0.0 => {
                format!("gains up to g dt = {} in speed", brief(fall))
            }
            _ => {
                format!("is misplaced by up to a frame's move, {}", brief(impact.inward / clock.hz))
            }
        };
        let finding =
            format!("the body does not bounce at the time of impact: {way}, so each bounce {cost}");
        let [radius, turn] =
            [self.case.scenario.radius(), 1.0 + solids[impact.solid].restitution].map(brief);
        let fix = format!(
            "p += v * dt\ndepth = {radius} - dot(p - point, n)\nspeed = min(dot(v, n), 0.0)\n\
             if 0 < depth {{ p += {turn} * depth * n; v -= {turn} * speed * n }}"
        );
        let help = "spend the rest of the frame, after the contact, on the way back";
        Some(Diagnosis::new(Cause::LateBounce, finding, help, fix))
    }

    /// A sound loop's states over so many frames at another rate: the last, and each `stride` before it.
    fn run_at(
        &self,
        style: &Style,
        hz: f64,
        frames: usize,
        stride: usize,
    ) -> Option<Vec<(f64, Motion)>> {
        let clock = Clock { hz, sampling: Sampling::Steps };
        let mut stepper = self.stepper(&Hypothesis::sound(Style { clock, ..style.clone() }))?;
        let mut run = Vec::new();
        for frame in 0..=frames {
            let time = frame as f64 / hz;
            if (frames - frame).is_multiple_of(stride) {
                run.push((time, [stepper.body.position, stepper.body.velocity]));
            }
            stepper.press(time, 1.0 / hz);
            stepper.advance(time, 1.0 / hz);
            (stepper.room.work as f64 <= 2.0 * MOST_WORK).then_some(())?;
        }
        self.spend_on(&stepper, frames);
        Some(run)
    }

    /// The order p of an error that goes as `h^p`: runs at 1, 2 and 4 times the rate differ by
    /// amounts in the ratio `2^p`.
    fn order(&self, style: &Style) -> Option<f64> {
        let frames = (self.row(usize::MAX).time * style.clock.hz).min(300.0) as usize;
        let run = |times: usize| {
            let run = self.run_at(style, style.clock.hz * times as f64, frames * times, times)?;
            Some(run.into_iter().map(|(_, motion)| motion).collect::<Vec<_>>())
        };
        let (coarse, middle, fine) = (run(1)?, run(2)?, run(4)?);
        let gaps = [self.apart(&coarse, middle.iter().copied()), self.apart(&middle, fine)];
        observed_order((1.0, gaps[0]), (2.0, gaps[1])).map(f64::round)
    }

    fn passing_rate(&self, style: &Style, order: f64) -> Option<f64> {
        let (error, own, end) =
            (self.case.errors().fold(0.0, f64::max), style.clock.hz, self.row(usize::MAX).time);
        let is_near =
            |hz: &f64| *hz > own && error * libm::pow(own / hz, order) < 1.3 * self.case.allowed();
        let spent = self.spent.get();
        let is_affordable = |hz: &f64| (self.spent.get() - spent) as f64 + hz * end <= MOST_WORK;
        for hz in RATES.into_iter().filter(is_near).take(6).take_while(is_affordable) {
            let frames = (end * hz + 1e-6) as usize;
            if (self.case.passes)(&self.run_at(
                style,
                hz,
                frames,
                frames.div_ceil(STATES_JUDGED).max(1),
            )?) {
                return Some(hz);
            }
        }
        None
    }

    /// The share of its energy that a body lacks by the end, if only gravity and surfaces act on it.
    /// That is reckoned from the lowest point of the exact motion.
    fn energy_lost(&self, hypothesis: &Hypothesis) -> Option<f64> {
        let game = &self.baseline.game;
        let is_idle = |it: &Statement| {
            matches!(it.operation, Operation::Gravity | Operation::Move) || size(it) == 0.0
        };
        (game.statements.iter().all(is_idle) && !game.room.solids.is_empty()).then_some(())?;
        let potential = |motion: &Motion| -dot(self.gravity(), motion[0]);
        let lowest = self.case.exact.iter().map(potential).fold(f64::INFINITY, f64::min);
        let energy = |motion: &Motion| dot(motion[1], motion[1]) / 2.0 + potential(motion) - lowest;
        let path = self.path(hypothesis, self.rows.len());
        let exact = energy(&self.case.exact[path.len().checked_sub(1)?]);
        let is_kept = exact > (1.0 - LEAST_ENERGY_SHARE) * energy(&self.case.exact[0]);
        Some(1.0 - energy(path.last()?) / exact)
            .filter(|share| is_kept && share.abs() > LEAST_ENERGY_SHARE && share.is_finite())
    }

    /// The first rise against gravity: how high it goes in the log, and how high it should.
    fn jump(&self) -> Option<[f64; 2]> {
        let up = direction(self.case.scenario.table.gravity.values)?.map(|part| -part);
        let (exact, present) = (self.case.exact, self.case.log.position.present);
        (0..3).all(|axis| present[axis] || up[axis] == 0.0).then_some(())?;
        let start = self.case.scenario.start().position;
        let first_rise = |positions: &mut dyn Iterator<Item = [f64; 3]>, least: f64| {
            let rows = self.rows.iter().map(|row| row.time).zip(positions);
            let launch =
                (self.rows[0].time * self.frames.hz <= ROWS_FROM_START).then_some((0.0, start));
            let height = |(time, position)| Height { time, height: dot(position, up) };
            let track: Vec<Height> = launch.into_iter().chain(rows).map(height).collect();
            rises(&track, least, 0.0).next()
        };
        let exact = first_rise(&mut exact.iter().map(|it| it[0]), self.bounds[0].position)?;
        // A rebound's height has the bounce's error in it too.
        let is_jump = exact.is_from_rest || exact.start * self.frames.hz <= ROWS_FROM_START;
        let logged =
            first_rise(&mut self.rows.iter().map(|row| row.position), exact.height / 10.0)?;
        is_jump.then_some([logged.height, exact.height])
    }

    fn bias(&self, hypothesis: &Hypothesis) -> Diagnosis {
        let (scenario, style) = (self.case.scenario, &hypothesis.style);
        let order = self.order(style).filter(|order| (1.0..=4.0).contains(order));
        let bias = match order {
            Some(1.0) => "first-order bias",
            Some(2.0) => "second-order error",
            Some(4.0) => "fourth-order error",
            _ => "error",
        };
        let (stepping, hz) =
            (self.baseline.steppings[style.stepping].describe(), brief(style.clock.hz));
        let mut finding = format!("the {bias} of {stepping} at {hz} Hz");
        if matches!(style.clock.sampling, Sampling::Latest | Sampling::Interpolated) {
            finding += ", a fixed step that is logged once a drawn frame, so that a row is up to a step old";
            let fix = format!("tolerance = {}", self.sufficient_tolerance());
            let help = "log from the fixed step and with its own clock, or widen the tolerance";
            return Diagnosis::new(Cause::RuleBias, finding, help, fix).with_setting_as_fix();
        }
        if let Some([own, exact]) =
            self.jump().filter(|[own, exact]| (own - exact).abs() > 2e-3 * exact)
        {
            let digits = (3..9)
                .find(|&digits| significant(own, digits) != significant(exact, digits))
                .unwrap_or(3);
            finding += &format!(
                ": your jump is {} high and should be {}",
                significant(own, digits),
                significant(exact, digits)
            );
        }
        if let Some(share) = self.energy_lost(hypothesis) {
            let (verb, end) =
                (if share > 0.0 { "lost" } else { "gained" }, brief(self.row(usize::MAX).time));
            finding += &format!(
                "; by t = {end} the body has {verb} {}% of its energy",
                significant(100.0 * share.abs(), 2)
            );
        }

        let gravity = self.vector(scenario.table.gravity.values);
        let game = &self.baseline.game;
        let rates = &game.statements[self.baseline.damping].constant[..scenario.dimensions()];
        let rate = if rates.iter().all(|&it| it == rates[0]) { rates[0] } else { 0.0 };
        // On a curved surface it is the contact that is first order, whatever the step.
        let is_curved = scenario.surfaces().any(|it| matches!(it.shape, Shape::Ball { .. }));
        let widens = order.is_some_and(|it| it >= 2.0)
            || is_curved && self.energy_lost(hypothesis).is_some();
        let (advice, fix) = match (widens, scenario.law(), rate) {
            (true, ..) => (
                "take shorter steps, or widen the tolerance",
                format!("tolerance = {}", self.sufficient_tolerance()),
            ),
            (_, Law::Linear, rate)
                if scenario.feels_wind() && scenario.wind_vector() == [0.0; 3] && rate > 0.0 =>
            {
                (
                    "step the drag exactly, and move by the mean of the old and the new velocity",
                    format!(
                        "old = v; f = exp(-{k} * dt); v = v * f + {gravity} * (1 - f) / {k}; p += (old + v) / 2 * dt",
                        k = brief(rate)
                    ),
                )
            }
            (_, Law::None, _)
                if scenario.controls().is_empty()
                    && scenario.spring().is_none()
                    && length(scenario.table.gravity.values) > 0.0 =>
            {
                (
                    "apply half the gravity before the move and half after",
                    format!("v += {gravity} * dt / 2; p += v * dt; v += {gravity} * dt / 2"),
                )
            }
            _ => (
                "move by the mean of the old and the new velocity",
                "p += (old + v) / 2 * dt # with old = v before the forces change it".into(),
            ),
        };
        let passing_hz = self.passing_rate(style, order.unwrap_or(1.0));
        let halves =
            if order == Some(1.0) { "; the error halves when the step halves" } else { "" };
        let mut help = format!("{advice}{halves}");
        help += &passing_hz.map_or(String::new(), |hz| format!("; as it is, {hz} Hz would pass"));
        // From rest, moving before gravity acts gives the positions of a log that is a frame late.
        let rows = self.rows.len().min(200);
        let is_like = |&stepping: &usize| {
            let style = Style { stepping, ..style.clone() };
            let shifted = |by| Hypothesis {
                style: style.clone(),
                edits: vec![Edit::new(Change::Shift(by), 0.0)],
            };
            [-1, 1].into_iter().any(|by| self.reach(&shifted(by), rows) == rows)
        };
        let mut cause = Diagnosis::new(Cause::RuleBias, finding, help, fix);
        if self.case.log.velocity.is_empty() && self.baseline.distinct(false).iter().any(is_like) {
            cause.rivals.push("the log is one frame off, which gives the same positions; a logged velocity would tell".into());
        }
        Diagnosis { passing_hz, fix_is_code: !widens, ..cause }
    }

    fn sufficient_tolerance(&self) -> String {
        significant(1.2 * self.case.errors().fold(0.0, f64::max), 2)
    }
}
