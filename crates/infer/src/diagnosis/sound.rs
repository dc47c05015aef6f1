//! What makes a loop with the right numbers fail: too long a step, a late bounce, or its rule's bias.

use truearc_log::Motion;
use truearc_measure::findings::{Cause, Diagnosis};
use truearc_measure::measure::observed_order;
use truearc_measure::track::{Height, ROWS_FROM_START, rises};
use truearc_message::digits::brief;
use truearc_message::text::significant;
use truearc_model::rule::Factor;
use truearc_model::scenario::{Axis, Law};
use truearc_model::vector::{add_scaled, difference, direction, dot, length};

use super::evidence::Evidence;
use super::game::Game;
use super::knob::Knob;
use super::replay::Player;
use super::search::Account;
use super::style::{FACTORS, Habits, Response, Stepping};

const RATES: [f64; 24] = [
    30.0, 50.0, 60.0, 90.0, 120.0, 144.0, 180.0, 240.0, 300.0, 360.0, 480.0, 600.0, 720.0, 1e3,
    1.5e3, 2e3, 3e3, 5e3, 1e4, 2e4, 3e4, 5e4, 1e5, 2e5,
];
/// The frames that the search for a passing rate may play, and the states of a run that are judged.
const MOST_FRAMES: f64 = 1e6;
const STATES_JUDGED: f64 = 1500.0;

impl Evidence<'_> {
    /// The causes that lie in the loop's style. Its bias is one only if it is `alone`.
    pub fn without_a_bug(&self, account: &Account, alone: bool) -> Vec<Diagnosis> {
        let sound = account.game.without_faults();
        if !alone {
            return Vec::new();
        }
        let on_time = Game {
            style: Habits { bounce: Response::EXACT, ..sound.style.clone() },
            ..sound.clone()
        };
        match self.unstable(&sound).or_else(|| self.missed_bounce(account)) {
            Some(cause) => vec![cause],
            None => match self.late_bounce(account, &on_time) {
                Some(late) if self.passes(&on_time) => vec![late],
                Some(late) => {
                    let mut bias = self.bias(&on_time);
                    if self.impacts(&account.game, self.case.failure + 1).is_empty() {
                        bias.finding +=
                            "; this is what leaves the tolerance first, before any bounce";
                    }
                    vec![late, bias]
                }
                None => vec![self.bias(&sound)],
            },
        }
    }

    /// An explicit step keeps `1 - k h` of the velocity, which is negative once `k h > 1`. A spring
    /// is unstable if its swing grows.
    fn unstable(&self, game: &Game) -> Option<Diagnosis> {
        let (scenario, style) = (self.case.scenario, &game.style);
        let is_explicit = |factor| matches!(factor, Factor::Taylor(_));
        let wind = scenario.wind_vector();
        let speed =
            self.case.exact.iter().map(|it| length(difference(it[1], wind))).fold(0.0, f64::max);
        let most = |of: &dyn Fn(Axis) -> f64| Axis::ALL.map(of).into_iter().fold(0.0, f64::max);
        let (linear, coefficient) = (most(&|axis| scenario.rate(axis)), scenario.coefficient());
        let drag = (linear + coefficient * speed)
            * f64::from(is_explicit(style.stepping.scheme().factor()));
        let lerp = scenario.controls().iter().filter_map(|it| it.rate).fold(0.0, f64::max);
        let hz = brief(self.hz);
        let reverses = |what: &str, rate: f64, fix: String| {
            let finding = format!(
                "the step is too long: at {hz} Hz {what} takes {} times the velocity in one frame, and so reverses it, as it does at any rate below {} Hz",
                brief(rate / self.hz),
                brief(rate)
            );
            Some(Diagnosis::new(
                Cause::UnstableStep,
                finding,
                "use a factor that stays between 0 and 1, or shorter steps",
                fix,
            ))
        };
        if drag > self.hz && coefficient > 0.0 {
            let rate = if linear > 0.0 { format!("{} + ", brief(linear)) } else { String::new() };
            return reverses(
                "the drag",
                drag,
                format!("v /= 1 + ({rate}{} * length(v)) * dt", brief(coefficient)),
            );
        } else if drag > self.hz {
            return reverses("the drag", drag, format!("v *= exp(-{} * dt)", brief(linear)));
        } else if lerp > self.hz && style.lerp == FACTORS[0] {
            return reverses(
                "the lerp",
                lerp,
                format!("v = lerp(v, target, 1 - exp(-{} * dt))", brief(lerp)),
            );
        }
        let spring = scenario.spring()?;
        let (stiffness, damping) =
            (most(&|axis| spring.stiffness(axis)), most(&|axis| spring.damping(axis)));
        let [anchor, drift] =
            [spring.anchor(), spring.velocity()].map(|it| truearc_model::vector::padded(it).into());
        let swing = |path: &mut dyn Iterator<Item = Motion>| {
            let off = |(row, it): (&truearc_log::Row, Motion)| {
                self.case.log.position.distance(it[0], add_scaled(anchor, row.time, drift))
            };
            self.rows.iter().zip(path).map(off).fold(0.0, f64::max)
        };
        let growth = swing(&mut self.rows.iter().map(|row| row.motion()))
            / swing(&mut self.case.exact.iter().copied());
        (growth > 1.5 || damping + linear > self.hz).then_some(())?;
        let finding = format!(
            "the step is too long for the spring: at {hz} Hz {} {}",
            style.stepping.describe(),
            if growth > 1.5 {
                format!("swings {} times as far as it should", significant(growth, 2))
            } else {
                "lets the damping reverse the velocity".into()
            }
        );
        let (k, c) = (brief(stiffness), brief(damping));
        let fix = format!(
            "v = (v + {k} * (anchor - p) * dt) / (1 + {c} * dt + {k} * dt * dt); p += v * dt"
        );
        Some(Diagnosis::new(
            Cause::UnstableStep,
            finding,
            "step the spring implicitly, which is stable at any rate, or in substeps",
            fix,
        ))
    }

    /// A loop that only looks at where a step ends can jump a thin obstacle.
    fn missed_bounce(&self, account: &Account) -> Option<Diagnosis> {
        let missed =
            self.play(&account.game, |row, _| row < account.reach).1?.stepper.room.mistakes?.missed;
        let finding = format!(
            "the body passes through an obstacle {missed} time(s): one step takes it from one side to the other"
        );
        (missed > 0).then(|| {
            Diagnosis::new(
                Cause::Tunnelling,
                finding,
                super::wording::SWEEP_HELP,
                super::wording::SWEEP,
            )
        })
    }

    /// A way of bouncing is a cause if bouncing on time would pass, or would move the path by much.
    fn late_bounce(&self, account: &Account, on_time: &Game) -> Option<Diagnosis> {
        let (game, rows) = (&account.game, account.reach.min(self.case.failure + 5000));
        let way = game.style.bounce.describe()?;
        let impact = self.impacts(game, rows).into_iter().find(|impact| impact.speeds[1] > 0.0)?;
        let (own, timely) = (self.path(game, rows), self.path(on_time, rows));
        let error = |path: &[Motion]| self.apart(path, self.case.exact.iter().copied());
        let matters = match game.style.bounce {
            Response::Mirror => error(&own) > 1.5 * error(&timely),
            _ => self.apart(&own, timely.iter().copied()) > self.case.tolerance / 2.0,
        };
        (matters || self.passes(on_time)).then_some(())?;
        let fall = dot(impact.normal, self.case.scenario.table.gravity.values).abs() / self.hz;
        let cost = match game.style.bounce {
            Response::Ahead if fall > 0.0 => format!("gains up to g dt = {} in speed", brief(fall)),
            _ => format!(
                "is misplaced by up to a frame's move, {}",
                brief(impact.speeds[0] / self.hz)
            ),
        };
        let finding =
            format!("the body does not bounce at the time of impact: {way}, so each bounce {cost}");
        let share = brief(impact.speeds[1] / impact.speeds[0]);
        let fix = format!(
            "t = gap / -dot(v, n); p += v * t; v -= (1 + {share}) * dot(v, n) * n; p += v * (dt - t)"
        );
        Some(Diagnosis::new(
            Cause::LateBounce,
            finding,
            "move to the contact, bounce there, and spend the rest of the frame",
            fix,
        ))
    }

    /// The loop's states at another rate, over the time that the log covers.
    fn run_at(&self, game: &Game, hz: f64) -> Option<Vec<(f64, Motion)>> {
        let last = (self.rows[self.rows.len() - 1].time * hz + 1e-6).floor();
        let stride = (last / STATES_JUDGED).ceil().max(1.0) as usize;
        let mut player = Player::new(self.case.scenario, game, &self.edges, 1.0 / hz)?;
        let mut run = Vec::new();
        for frame in 0..=last as usize {
            let (time, body) = (frame as f64 / hz, player.stepper.body);
            if (last as usize - frame).is_multiple_of(stride) {
                run.push((time, [body.position, body.velocity]));
            }
            player.press(time);
            player.advance(self.case.scenario, time, 1.0 / hz);
        }
        Some(run)
    }

    /// The order p of an error that goes as `h^p`: runs at 1, 2 and 4 times the rate differ by
    /// amounts in the ratio `2^p`.
    fn order(&self, game: &Game) -> Option<f64> {
        let frames = (self.rows[self.rows.len() - 1].time * self.hz).min(300.0) as usize;
        let ends = [1, 2, 4].map(|times| {
            let h = 1.0 / (self.hz * times as f64);
            let mut player = Player::new(self.case.scenario, game, &self.edges, h)?;
            let mut step = |frame: usize| {
                player.press(frame as f64 * h);
                player.advance(self.case.scenario, frame as f64 * h, h);
                [player.stepper.body.position, player.stepper.body.velocity]
            };
            Some(
                (0..frames * times)
                    .map(&mut step)
                    .skip(times - 1)
                    .step_by(times)
                    .collect::<Vec<Motion>>(),
            )
        });
        let [Some(coarse), Some(middle), Some(fine)] = ends else { return None };
        let gaps = [self.apart(&coarse, middle.iter().copied()), self.apart(&middle, fine)];
        observed_order((1.0, gaps[0]), (2.0, gaps[1])).map(f64::round)
    }

    fn passing_rate(&self, game: &Game, order: f64) -> Option<f64> {
        let error = self.case.errors().fold(0.0, f64::max);
        let is_near = |hz: &f64| {
            *hz > self.hz && error * (self.hz / hz).powf(order) < 1.3 * self.case.allowed()
        };
        let mut frames = 0.0;
        let affordable = RATES.into_iter().filter(is_near).take_while(|hz| {
            frames += hz * self.rows[self.rows.len() - 1].time;
            frames <= MOST_FRAMES
        });
        affordable
            .take(6)
            .find(|&hz| self.run_at(game, hz).is_some_and(|run| (self.case.passes)(&run)))
    }

    /// The first rise against gravity: how high it goes in the log, and how high it should.
    fn jump(&self) -> Option<[f64; 2]> {
        let up = direction(self.case.scenario.table.gravity.values)?.map(|part| -part);
        let (exact, present) = (self.case.exact, self.case.log.position.present);
        (0..3).all(|axis| present[axis] || up[axis] == 0.0).then_some(())?;
        let start = self.case.scenario.start().position;
        let first_rise = |positions: &mut dyn Iterator<Item = [f64; 3]>, least: f64| {
            let rows = self.rows.iter().map(|row| row.time).zip(positions);
            let launch = (self.rows[0].time * self.hz <= ROWS_FROM_START).then_some((0.0, start));
            let height = |(time, position)| Height { time, height: dot(position, up) };
            let track: Vec<Height> = launch.into_iter().chain(rows).map(height).collect();
            rises(&track, least, 0.0).next()
        };
        let exact = first_rise(&mut exact.iter().map(|it| it[0]), self.noise[0][0])?;
        // A rebound's height has the bounce's error in it too.
        let is_jump = exact.is_from_rest || exact.start * self.hz <= ROWS_FROM_START;
        let logged =
            first_rise(&mut self.rows.iter().map(|row| row.position), exact.height / 10.0)?;
        is_jump.then_some([logged.height, exact.height])
    }

    fn bias(&self, game: &Game) -> Diagnosis {
        let scenario = self.case.scenario;
        let order = self.order(game).filter(|order| (1.0..=4.0).contains(order));
        let bias = match order {
            Some(1.0) => "first-order bias",
            Some(2.0) => "second-order error",
            Some(4.0) => "fourth-order error",
            _ => "error",
        };
        let mut finding =
            format!("the {bias} of {} at {} Hz", game.style.stepping.describe(), brief(self.hz));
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

        let gravity = self.vector(scenario.table.gravity.values);
        let (advice, fix) = match (order, scenario.law(), scenario.rate(Axis::X)) {
            (Some(2.0..), ..) => (
                "widen the tolerance",
                format!(
                    "tolerance = {}",
                    significant(1.2 * self.case.errors().fold(0.0, f64::max), 2)
                ),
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
                "old = v; v += acceleration * dt; p += (old + v) / 2 * dt".into(),
            ),
        };
        let passing_hz = self.passing_rate(game, order.unwrap_or(1.0));
        let halves =
            if order == Some(1.0) { "; the error halves when the step halves" } else { "" };
        let mut help = format!("{advice}{halves}");
        help += &passing_hz.map_or(String::new(), |hz| format!("; as it is, {hz} Hz would pass"));
        // From rest, moving before gravity acts gives the positions of a log that is a frame late.
        let rows = self.rows.len().min(200);
        let is_like = |stepping: Stepping| {
            let style = Habits { stepping, ..game.style.clone() };
            [-1, 1].iter().any(|&by| {
                self.reach(
                    &Game { style: style.clone(), faults: vec![Knob::Shift(by).at(0.0)] },
                    rows,
                ) == rows
            })
        };
        if self.case.log.velocity.is_empty() && self.steppings(&[]).into_iter().any(is_like) {
            help += "; a log one frame off has the same positions, and logging the velocity would tell them apart";
        }
        Diagnosis { passing_hz, ..Diagnosis::new(Cause::RuleBias, finding, help, fix) }
    }
}
