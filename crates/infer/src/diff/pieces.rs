//! Sets each piece of the motion at one frame rate beside the same piece at another.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::{brief, brief_share, rounded};
use truearc_model::vector::AXIS_NAMES;

use super::pair::{Finding, MOVE, Pair, Scaling, add, add_once, wrong_move};
use crate::phases::{FEWEST_ROWS, Piece};

/// A landing sinks in by at most a frame's move. This is the margin on that.
const DEEPEST_LANDING: f64 = 1.5;
/// Where there is drag, the share of a push that a short piece cannot tell from it.
const PUSH_UNDER_DRAG: f64 = 0.03;

/// One piece of the motion, at the lower rate and at the higher.
pub struct Match<'a> {
    pair: &'a Pair<'a>,
    pub axis: usize,
    pub pieces: [&'a Piece; 2],
    /// The pieces that follow them.
    next: Option<[&'a Piece; 2]>,
    /// The piece before it, at the lower rate.
    previous: Option<&'a Piece>,
    /// Whether the velocity jumps at its start, or the log starts with it.
    is_launched: bool,
    /// Whether the body was still before it, so that no bounce set its speed.
    pub is_from_rest: bool,
    /// Whether it starts at a corner, and not somewhere along a smooth curve.
    is_anchored: bool,
}

impl Pair<'_> {
    /// The pieces that start together, or that follow two that match, in order of time.
    pub fn matches(&self) -> Vec<Match<'_>> {
        let mut matches = Vec::new();
        for axis in 0..3 {
            let [slow, fast] = self.measured.map(|it| &it.pieces[axis]);
            let (mut next, runs) = (0, self.measured[0].smooth_runs(axis));
            for (at, own) in slow.iter().enumerate() {
                let near = |other: &Piece| {
                    (other.start - own.start).abs() <= 3.5 / self.rates[0]
                        && other.is_still() == own.is_still()
                };
                let follows = next > 0
                    && matches.last().is_some_and(|last: &Match| {
                        at > 0 && std::ptr::eq(last.pieces[0], &slow[at - 1])
                    });
                let together = (next..fast.len())
                    .filter(|&it| near(&fast[it]))
                    .max_by_key(|&it| fast[it].rows.len().min(4 * FEWEST_ROWS) * 1000 - it);
                let Some(other) = together.or(Some(next).filter(|&it| follows && it < fast.len()))
                else {
                    continue;
                };
                let jumps = |before: &Piece| {
                    let change = (own.velocity(own.start) - before.velocity(before.end)).abs();
                    let pull = own
                        .acceleration(own.start)
                        .abs()
                        .max(before.acceleration(before.end).abs());
                    change > 2.5 * pull * (own.start - before.end) + 6.0 * own.deviations[1]
                };
                matches.push(Match {
                    pair: self,
                    axis,
                    pieces: [own, &fast[other]],
                    next: slow.get(at + 1).zip(fast.get(other + 1)).map(Into::into),
                    previous: at.checked_sub(1).map(|before| &slow[before]),
                    is_launched: at == 0 || jumps(&slow[at - 1]),
                    is_from_rest: at > 0 && slow[at - 1].is_still(),
                    is_anchored: runs.iter().any(|run| run.start == own.rows.start),
                });
                next = other + 1;
            }
        }
        matches.sort_by(|a, b| a.pieces[0].start.total_cmp(&b.pieces[0].start));
        matches
    }
}

impl Match<'_> {
    /// A number of each piece, which may depend on the length of its frames.
    fn each(&self, of: impl Fn(&Piece, f64) -> f64) -> [f64; 2] {
        [0, 1].map(|at| of(self.pieces[at], 1.0 / self.pair.rates[at]))
    }

    fn is_vertical(&self) -> bool {
        self.pair.measured[0].down.is_some_and(|(down, _)| down == self.axis)
    }

    /// Whether both are parabolas.
    pub fn is_plain(&self) -> bool {
        self.pieces.iter().all(|it| it.is_plain())
    }

    /// Whether it only undoes the overlap of a landing. An engine's contact solver takes out a share
    /// of that at each step, which is no damping of the game's.
    fn is_settling(&self) -> bool {
        let piece = self.pieces[0];
        let moved = piece.position(piece.end) - piece.position(piece.start);
        self.previous.is_some_and(|before| {
            let last_move = before.velocity(before.end) / self.pair.rates[0];
            let slows = piece.rate[0] > 0.0 && self.is_launched;
            slows && (-DEEPEST_LANDING..0.0).contains(&(moved / last_move))
        })
    }

    fn speeds(&self) -> [f64; 2] {
        self.each(|it, _| it.terms[1])
    }

    /// Ways of writing a factor differ in their rates by up to the decay of one frame.
    fn decay(&self) -> Option<Scaling> {
        let rate = Some(self.each(|it, _| it.rate[0])).filter(|rate| !rate.contains(&0.0))?;
        let exact = self.pair.scaling(rate, self.each(|it, _| 4.0 * it.rate[1]));
        let loose = self.each(|it, h| 4.0 * it.rate[1] + 0.7 * it.rate[0].powi(2) * h);
        Some(if let Scaling::Power(_) = exact { exact } else { self.pair.scaling(rate, loose) })
    }

    fn wrong_damping(&self, decay: Scaling, is_first: bool) -> Option<Diagnosis> {
        let (pair, name) = (self.pair, AXIS_NAMES[self.axis]);
        let rate = self.each(|it, _| it.rate[0]);
        let kept = self.each(|it, h| (-it.rate[0] * h).exp());
        let factor =
            pair.scaling(kept, self.each(|it, h| 4.0 * it.rate[1] * h * (-it.rate[0] * h).exp()));
        let is_sharp = self.each(|it, h| it.rate[1] * h).iter().all(|&spread| spread < 0.004);
        let is_clear =
            |it: &&Piece| it.rate[0] > 30.0 * it.rate[1] && it.rows.len() >= 4 * FEWEST_ROWS;
        let raise = "raise the factor to the frame's length";
        let (cause, finding, help) = match decay {
            Scaling::Power(1) if rate[0] > 0.0 => {
                let (share, rates) = (brief_share(kept[0]), pair.both(rate));
                let finding = format!(
                    "damping or a lerp is applied per step, not per second: along {name}, every frame keeps {share} at either rate, so the decay rate is {rates}"
                );
                (Cause::DampingPerStep, finding, raise)
            }
            Scaling::Power(-1) if rate[0] > 0.0 && self.pieces.iter().all(is_clear) => {
                let rates = pair.both(rate);
                let finding = format!(
                    "the damping along {name} is multiplied by dt once too often: its rate is {rates}"
                );
                (Cause::ExtraDt, finding, "a rate takes one dt")
            }
            _ if decay != Scaling::Power(0)
                && factor == Scaling::Power(-1)
                && is_first
                && is_sharp =>
            {
                let shares = pair.both(kept);
                let finding = format!(
                    "a factor is multiplied by dt, where it should be raised to it: along {name}, a frame keeps {shares}"
                );
                (Cause::ExtraDt, finding, raise)
            }
            _ => return None,
        };
        let tuned = self.pieces[pair.tuned()];
        let (k, target) = (brief(tuned.rate[0]), brief(tuned.terms[2] / tuned.rate[0]));
        let fix = match tuned.terms[2].abs() > 4.0 * tuned.deviations[2] && !self.is_vertical() {
            true => format!("v.{name} = lerp(v.{name}, {target}, 1 - exp(-{k} * dt))"),
            false => format!("v *= exp(-{k} * dt)"),
        };
        Some(Diagnosis::new(cause, finding, help, fix))
    }

    /// The acceleration in each, and its scaling. Where the drags differ only the start compares.
    fn force(&self, has_one_law: bool, starts_alike: bool) -> ([f64; 2], Scaling) {
        let (force, spread) = match has_one_law {
            true => (
                self.each(|it, _| it.terms[2]),
                self.each(|it, h| 4.0 * it.deviations[2] + (it.terms[2] * it.rate[0] * h).abs()),
            ),
            false => (
                self.each(|it, _| it.acceleration(it.start)),
                self.each(|it, h| {
                    let change = (it.acceleration(it.end) - it.acceleration(it.start)).abs();
                    4.0 * it.deviations[2]
                        + 4.0 * (it.rate[1] * it.terms[1]).abs()
                        + 0.06 * it.acceleration(it.start).abs()
                        + 0.3 * change.min(10.0 * h * change / (it.end - it.start))
                }),
            ),
        };
        let [slow, fast] = self.each(|it, _| it.rate[0]);
        // Under uneven frames a piece bends itself round the start of a run.
        let is_smooth = self.pair.is_even || self.is_vertical();
        let decays_faster = slow > 0.0 && fast > 1.3 * slow;
        let compares =
            force != [0.0; 2] && (has_one_law || starts_alike && is_smooth && !decays_faster);
        (force, if compares { self.pair.scaling(force, spread) } else { Scaling::Open })
    }

    fn wrong_force(&self, what: &str, force: [f64; 2], power: i32) -> Diagnosis {
        let (pair, tuned) = (self.pair, self.pair.tuned());
        let (both, fix) = (pair.both(force), add(self.axis, force[tuned]));
        if power < 0 {
            let finding = format!("{what} is multiplied by dt once too often: it is {both}");
            return Diagnosis::new(Cause::ExtraDt, finding, "an acceleration takes one dt", fix);
        }
        let each = force[tuned] / pair.rates[tuned];
        let finding =
            format!("{what} lacks dt: it is {both}, as when {} is added once a frame", brief(each));
        let help = format!(
            "find the line that does `{}`; the fix plays as that does at {} Hz",
            add_once(self.axis, each),
            brief(pair.rates[tuned])
        );
        Diagnosis::new(Cause::MissingDt, finding, help, fix)
    }

    /// The pieces that follow, if they show one gravity at both rates.
    fn free_flight(&self) -> Option<[&Piece; 2]> {
        let is_flight = |it: &&Piece| it.terms[3] == 0.0 && it.terms[2] != 0.0;
        let next = self.next.filter(|next| next.iter().all(is_flight))?;
        let [gravity, spread] = [next.map(|it| it.terms[2]), next.map(|it| 4.0 * it.deviations[2])];
        (self.pair.scaling(gravity, spread) == Scaling::Power(0)).then_some(next)
    }

    /// A push that is added to gravity once a frame, as while a jump button is held.
    fn push_without_dt(&self) -> Option<Diagnosis> {
        let (own, free) = (self.pieces, self.free_flight()?);
        let has_drag = free.iter().any(|it| !it.is_plain());
        (self.is_plain() || has_drag && self.is_vertical()).then_some(())?;
        // What is left of its acceleration, beside the gravity and the drag of the flight that follows.
        let push = [0, 1].map(|at| {
            let (own, free, middle) = (own[at], free[at], own[at].start.midpoint(own[at].end));
            own.acceleration(middle) - (free.terms[2] - free.rate[0] * own.velocity(middle))
        });
        let slack = [0, 1].map(|at| {
            let of_own = if own[at].is_plain() { 4.0 * own[at].deviations[2] } else { 0.0 };
            of_own
                + 4.0 * free[at].deviations[2]
                + f64::from(has_drag) * PUSH_UNDER_DRAG * push[at].abs()
        });
        (self.pair.scaling(push, slack) == Scaling::Power(1)).then_some(())?;
        let [start, end] = [self.pieces[1].start, self.pieces[1].end].map(brief);
        Some(self.wrong_force(&format!("a push from t = {start} to {end}"), push, 1))
    }

    fn wrong_launch(&self, power: i32) -> Diagnosis {
        let (name, tuned) = (AXIS_NAMES[self.axis], self.pair.tuned());
        let (piece, rows) = (self.pieces[tuned], &self.pair.measured[tuned].log.rows);
        let h = 1.0 / self.pair.rates[tuned];
        // The first frame's move may be the piece's first, or the one before it.
        let before = rows[piece.rows.start.saturating_sub(1)].position[self.axis];
        let has_left = (piece.terms[0] - before).abs() > piece.terms[1].abs() * h / 2.0;
        let first = piece.start + if has_left { -h } else { h } / 2.0;
        // It has all of that frame's gravity in it, or half, or none. People type round numbers.
        let within = 4.0 * piece.deviations[1] + 1e-3 * piece.terms[1].abs();
        let speeds = [0.5, 0.0, 1.0].map(|it| rounded(piece.velocity(first - it * h), within));
        let (speed, _) = speeds.into_iter().min_by_key(|it| it.1).unwrap_or_default();
        let along = format!("the speed along {name}");
        let (cause, trouble) = match power {
            1 => (Cause::MissingDt, "is divided by dt"),
            _ => (Cause::ExtraDt, "is multiplied by dt once too often"),
        };
        let finding = format!(
            "{} {trouble}: it is {}",
            if self.is_vertical() { "the jump's speed" } else { &along },
            self.pair.both(self.speeds())
        );
        let help = "a velocity that is set takes no dt";
        Diagnosis::new(cause, finding, help, format!("v.{name} = {speed}"))
    }

    fn clamp(&self) -> Diagnosis {
        let speeds = self.speeds().map(f64::abs);
        let finding = format!(
            "the speed along {} is held at {} units a step, which is {}",
            AXIS_NAMES[self.axis],
            brief(speeds[0] / self.pair.rates[0]),
            self.pair.both(speeds)
        );
        let fix = format!("max_speed = {}", brief(speeds[self.pair.tuned()]));
        let help = "state the limit per second, or use smaller units";
        Diagnosis::new(Cause::SpeedClamp, finding, help, fix)
    }

    /// Each of `turn` earlier bounces adds a frame's gravity to what two correct loops may differ by.
    fn starts_apart(&self, turn: usize) -> bool {
        let ([slow, fast], speed, hz) = (self.pieces, self.speeds(), self.pair.rates[0]);
        let pulls = self.each(|it, _| it.acceleration(it.start).abs());
        let allowed = 0.03 * speed[0].abs()
            + 4.0 * (slow.deviations[1] + fast.deviations[1])
            + 2.0 * (turn + 1) as f64 * pulls[0].max(pulls[1]) / hz;
        (speed[0] - speed[1]).abs() > allowed
            && (slow.start - fast.start).abs() * hz < 3.5
            && slow.is_steady() == fast.is_steady()
    }

    /// `turn` counts the pieces of motion before it on its axis.
    pub fn judge(&self, turn: usize) -> Finding {
        use Scaling::{Open, Other, Power};
        // A short piece that curves may only have rounded off a corner.
        let is_short = self.pieces.iter().any(|it| it.rows.len() < 2 * FEWEST_ROWS);
        if !self.is_plain() && (!self.is_anchored || is_short) || self.is_settling() {
            return Finding::Agrees;
        }
        let (is_first, decay, speeds) = (turn == 0, self.decay(), self.speeds());
        let damping = decay.and_then(|decay| self.wrong_damping(decay, is_first));
        if let Some(bug) = damping.or_else(|| self.push_without_dt()) {
            return Finding::Bugs(vec![bug]);
        }
        // The rows show a piece from up to a frame after its start, and rules differ by half a frame.
        let slack =
            self.each(|it, h| 4.0 * it.deviations[1] + 1.6 * h * it.acceleration(it.start).abs());
        let launch = self.pair.scaling(speeds, slack);
        let has_one_law = self.is_plain() || decay == Some(Power(0));
        let (force, forcing) =
            self.force(has_one_law, is_first && matches!(launch, Power(0) | Open));
        let is_set = self.is_launched && (is_first || self.is_from_rest);
        let bug = match (launch, forcing) {
            (Power(power @ 1), Open | Power(1 | 2)) | (Power(power @ -1), Power(-1 | -2))
                if is_set =>
            {
                let (name, both) = (AXIS_NAMES[self.axis], self.pair.both(speeds));
                let mut bug = wrong_move(power, &format!("the speed along {name} is {both}"));
                if forcing == Power(2 * power) {
                    bug.fix = format!("{}; {MOVE}", add(self.axis, force[self.pair.tuned()]));
                }
                bug
            }
            (Power(power @ -1), Power(0) | Open) | (Power(power @ 1), Power(0)) if is_set => {
                self.wrong_launch(power)
            }
            // Gravity less a push may shrink in any ratio.
            (_, Power(..0)) if self.is_vertical() && self.free_flight().is_some() => {
                return Finding::Differs;
            }
            (_, Power(power)) if power != 0 => {
                let along = format!("the acceleration along {}", AXIS_NAMES[self.axis]);
                self.wrong_force(if self.is_vertical() { "gravity" } else { &along }, force, power)
            }
            (Power(1), _)
                if !is_first
                    && !self.is_launched
                    && self.pieces.iter().all(|it| it.is_steady()) =>
            {
                self.clamp()
            }
            (Power(-2 | -1 | 1 | 2) | Other, _) if self.is_launched && is_first => {
                return Finding::Differs;
            }
            _ if self.is_launched && self.starts_apart(turn) || forcing == Other && has_one_law => {
                return Finding::Differs;
            }
            _ => return Finding::Agrees,
        };
        Finding::Bugs(vec![bug])
    }
}
