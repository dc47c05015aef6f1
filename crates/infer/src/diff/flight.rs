//! The causes that show in the constants of the first flight's law.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::brief;
use truearc_message::text::significant;

use super::law::{self, DAMPING, FADE, Law, PULL, QUADRATIC, STIFFNESS, TURN, VELOCITY};
use super::pair::{Finding, Pair, Scaling, add, wrong_move};
use crate::phases::{FINEST_PHASE, Measured};

const FEWEST_ROWS: usize = 15;
const MOST_ROWS: usize = 1500;

/// When the first smooth stretch of motion ends.
fn first_corner(measured: &Measured, start: usize) -> Option<f64> {
    let stretches = measured.down_to(FINEST_PHASE).stretches();
    let first = stretches.into_iter().find(|rows| rows.end > start + 3)?;
    Some(measured.log.rows[first.end - 2].time)
}

impl Pair<'_> {
    /// What the first flight's law says, if pieces would say less, and the rows of the faster log
    /// that it covers.
    pub fn by_law(&self) -> Option<(Finding, usize)> {
        let logs = self.measured.map(|it| it.log);
        let starts = [logs[0].first_move()?, logs[1].first_move()?];
        let until = |end: f64| {
            let flights = [0, 1].map(|at| {
                let rows = logs[at].rows[starts[at]..].iter().take(MOST_ROWS);
                let count = rows.take_while(|row| row.time <= end && row.is_finite()).count();
                (logs[at], &logs[at].rows[starts[at]..][..count])
            });
            flights.iter().all(|(_, rows)| rows.len() >= FEWEST_ROWS).then_some(())?;
            let blur = flights.map(|(log, rows)| {
                let far =
                    rows.iter().map(|it| log.position.distance(it.position, rows[0].position));
                log.position.print_error(rows[0].position) / far.fold(0.0, f64::max)
            });
            let most = if self.is_even { 1e-4 } else { 3e-3 };
            Some((
                law::shared(flights, blur[0].max(blur[1]), most)?,
                starts[1] + flights[1].1.len(),
            ))
        };
        let (laws, end) = until(f64::INFINITY).or_else(|| {
            let [slow, fast] = [0, 1].map(|at| first_corner(self.measured[at], starts[at]));
            until(slow?.min(fast?)).filter(|(laws, _)| !laws[0].is_linear)
        })?;
        // On even frames a piece follows linear drag exactly.
        (!laws[0].is_linear || !self.is_even).then_some(())?;
        let [a, b] = [0, 1].map(|at| logs[at].rows[starts[at]].position);
        let is_one_start = logs[0].position.distance(a, b) <= 2.0 * logs[0].position.print_error(a);
        Some((self.judge_laws(&laws, is_one_start), end))
    }

    /// The share of a frame by which the move lags the new velocity. It shows in how the starting
    /// velocity depends on the frame's length, and takes `lag * stiffness * h` off a spring's damping.
    fn lag(&self, laws: &[Law; 2]) -> f64 {
        let push = laws[1].vector(PULL) - laws[1].number(DAMPING) * laws[1].vector(VELOCITY);
        let change = laws[0].vector(VELOCITY) - laws[1].vector(VELOCITY);
        let longer = 1.0 / self.rates[0] - 1.0 / self.rates[1];
        let lag = 0.5 - change.dot(&push) / (push.norm_squared() * longer);
        if lag.abs() < 0.2 { 0.05 } else { 1.0 }
    }

    /// A constant at each rate, and how far a correct loop's may be from the true one.
    fn constant(&self, laws: &[Law; 2], at: usize, lag: f64) -> [[f64; 2]; 2] {
        let slack = |law: &Law, h: f64| {
            let [speed, pull, damping, turn, fade, quadratic, stiffness] =
                [VELOCITY, PULL, DAMPING, TURN, FADE, QUADRATIC, STIFFNESS]
                    .map(|it| law.size(it)[0].abs());
            let rate = damping + turn + quadratic * speed.max((pull / quadratic).sqrt().min(1e9));
            let [size, spread] = law.size(at);
            let bias = match at {
                VELOCITY => 1.6 * (pull + rate * speed),
                PULL => (1.5 * stiffness + rate * rate) * speed,
                DAMPING => lag * stiffness + (rate - damping) * rate,
                _ => 0.0,
            };
            spread + h * (bias + size.abs() * (rate + fade + stiffness * h / 2.0))
        };
        [0, 1].map(|it| [laws[it].size(at)[0], slack(&laws[it], 1.0 / self.rates[it])])
    }

    fn judge_laws(&self, laws: &[Law; 2], is_one_start: bool) -> Finding {
        let lag = if is_one_start { self.lag(laws) } else { 1.0 };
        let scaling = |at: usize| {
            let [slow, fast] = self.constant(laws, at, lag);
            let is_absent = [slow, fast].iter().all(|[size, slack]| size.abs() <= *slack);
            let scaling = self.scaling([slow[0], fast[0]], [slow[1], fast[1]]);
            if is_absent { Scaling::Power(0) } else { scaling }
        };
        let sizes = |at: usize| self.both(laws.each_ref().map(|law| law.size(at)[0]));
        let tuned = &laws[self.tuned()];
        let own = |at: usize| significant(tuned.size(at)[0], 3);
        if let Scaling::Power(power @ (1 | -1)) = scaling(VELOCITY) {
            let evidence = format!("the starting speed is {}", sizes(VELOCITY));
            // A speed that was set with a dt leaves the forces as they are.
            return match scaling(PULL) == Scaling::Power(power) {
                true => Finding::Bugs(vec![wrong_move(power, &evidence)]),
                false => Finding::Differs,
            };
        }
        let (is_sprung, axis) = (tuned.number(STIFFNESS) != 0.0, tuned.vector(PULL).iamax());
        let per_step = "raise the factor to the frame's length";
        let look =
            format!("the fix plays as the game does at {} Hz", brief(self.rates[self.tuned()]));
        let or_move = "look at the spring's damping too, and at the move, which looks much the same without its dt";
        let (lacks, damps) = (Cause::MissingDt, Cause::DampingPerStep);
        let constants = [
            (STIFFNESS, lacks, "the spring's stiffness", or_move, "v += # * (anchor - p) * dt"),
            (TURN, lacks, "the lift's rate of turn", &look, "v += lift * cross(spin, v) * dt"),
            (QUADRATIC, lacks, "the quadratic drag", &look, "v /= 1 + # * length(v) * dt"),
            (DAMPING, damps, "the decay rate of the velocity", per_step, "v *= exp(-# * dt)"),
            (FADE, damps, "the decay rate of the spin", per_step, "spin *= exp(-# * dt)"),
            (PULL, lacks, "gravity", &look, &add(axis, tuned.vector(PULL)[axis])),
        ];
        let (mut bugs, mut agrees) = (Vec::new(), true);
        for (at, cause, name, help, fix) in constants {
            let (cause, trouble) = match scaling(at) {
                Scaling::Power(0) => continue,
                // A spring's pull at the start has gravity in it.
                Scaling::Power(1) if at != PULL || !is_sprung => (cause, "lacks dt"),
                Scaling::Power(-1) if at != PULL || !is_sprung => {
                    (Cause::ExtraDt, "is multiplied by dt once too often")
                }
                _ => {
                    agrees = false;
                    continue;
                }
            };
            let finding = format!("{name} {trouble}: it is {}", sizes(at));
            bugs.push(Diagnosis::new(cause, finding, help, fix.replace('#', &own(at))));
        }
        match bugs.is_empty() {
            false => Finding::Bugs(bugs),
            true if agrees => Finding::Agrees,
            true => Finding::Differs,
        }
    }
}
