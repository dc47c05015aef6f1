//! Sets the numbers measured at one frame rate beside those at another.
//!
//! A correct loop has the same numbers per second, to first order. One that is applied once a frame
//! grows with the rate, and one with a dt too many shrinks with it.

use super::{Gap, frames};
use crate::study::diagnosis::{Cause, Diagnosis};
use crate::study::digits::{brief, brief_share};
use crate::study::phases::{FEWEST_ROWS, FINEST_PHASE, Measured, Piece};
use crate::study::steps::Pace;
use crate::vector::AXIS_NAMES;

/// How a number at the higher rate stands to the same at the lower.
#[derive(Clone, Copy, PartialEq)]
pub enum Scaling {
    /// It goes as this power of the frame rate.
    Power(i32),
    /// The rows do not settle it.
    Open,
    Other,
}

/// One piece of the motion, at the lower rate and at the higher.
struct Match<'a> {
    axis: usize,
    pieces: [&'a Piece; 2],
    /// Whether the velocity jumps at its start, or the log starts with it.
    is_launched: bool,
    /// Whether the body was still before it, so that no bounce set its speed.
    is_from_rest: bool,
    /// Whether it starts at a corner, and not somewhere along a smooth curve.
    is_anchored: bool,
}

enum Verdict {
    Agrees,
    Bug(Box<Diagnosis>),
    Differs,
}

pub struct Pair<'a> {
    pub measured: [&'a Measured<'a>; 2],
    pub rates: [f64; 2],
    /// How far the frame rate over one piece may be from the mean, as a share.
    unevenness: f64,
}

impl<'a> Pair<'a> {
    /// `values` may each be off by `slack`.
    pub fn scaling(&self, values: [f64; 2], slack: [f64; 2]) -> Scaling {
        let ratio = self.rates[1] / self.rates[0];
        let fits = |&power: &i32| {
            let factor = ratio.powi(power);
            (values[1] - values[0] * factor).abs()
                <= slack[1] + slack[0] * factor + self.unevenness * values[1].abs()
        };
        match [0, 1, -1, 2, -2].into_iter().filter(fits).collect::<Vec<_>>()[..] {
            [] => Scaling::Other,
            [power] => Scaling::Power(power),
            [power, _] if power != 0 && !fits(&-power) => Scaling::Power(power),
            _ => Scaling::Open,
        }
    }

    /// The pieces that start together, or that follow two that match, in order of time.
    fn matches(&self) -> Vec<Match<'a>> {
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
                    axis,
                    pieces: [own, &fast[other]],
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

    pub fn both(&self, values: [f64; 2]) -> String {
        let [own, rates] = [values, self.rates].map(|pair| pair.map(brief));
        format!("{} at {} Hz and {} at {} Hz", own[0], rates[0], own[1], rates[1])
    }

    /// The log whose numbers a game was likelier tuned to: the one nearer to 60 Hz.
    fn tuned(&self) -> usize {
        usize::from((self.rates[1] / 60.0).ln().abs() < (self.rates[0] / 60.0).ln().abs())
    }

    fn judge(
        &self,
        Match { axis, pieces, is_launched, is_from_rest, is_anchored }: &Match,
        turn: usize,
    ) -> Verdict {
        let each =
            |of: &dyn Fn(&Piece, f64) -> f64| [0, 1].map(|at| of(pieces[at], 1.0 / self.rates[at]));
        let bug = |cause, finding: String, help: &str, fix: String| {
            Verdict::Bug(Box::new(Diagnosis::new(cause, finding, help, fix)))
        };
        let (name, tuned, is_first) = (AXIS_NAMES[*axis], self.tuned(), turn == 0);
        let is_vertical = self.measured[0].down.is_some_and(|(down, _)| down == *axis);
        let [rate, pull, jerk] =
            [each(&|it, _| it.rate[0]), each(&|it, _| it.terms[2]), each(&|it, _| it.terms[3])];

        // A short piece that curves may only have rounded off a corner.
        let is_plain = rate == [0.0; 2] && jerk == [0.0; 2];
        if !is_plain && (!is_anchored || pieces.iter().any(|it| it.rows.len() < 2 * FEWEST_ROWS)) {
            return Verdict::Agrees;
        }

        // Ways of writing a factor differ in their rates by up to the decay of one frame.
        let decay = rate.iter().all(|&it| it != 0.0).then(|| {
            let spread = each(&|it, _| 4.0 * it.rate[1]);
            let exact = self.scaling(rate, spread);
            let loose =
                self.scaling(rate, each(&|it, h| 4.0 * it.rate[1] + 0.7 * it.rate[0].powi(2) * h));
            if matches!(exact, Scaling::Power(_)) { exact } else { loose }
        });
        let kept = each(&|it, h| (-it.rate[0] * h).exp());
        let factor =
            self.scaling(kept, each(&|it, h| 4.0 * it.rate[1] * h * (-it.rate[0] * h).exp()));
        let k = brief(rate[tuned]);
        let is_sharp = [0, 1].iter().all(|&at| pieces[at].rate[1] < 0.004 * self.rates[at]);
        let is_clear = pieces
            .iter()
            .all(|it| it.rate[0] > 30.0 * it.rate[1] && it.rows.len() >= 4 * FEWEST_ROWS);
        let target = pull[tuned] / rate[tuned];
        let mended = match target.abs() > 4.0 * pieces[tuned].deviations[2] / rate[tuned].abs()
            && !is_vertical
        {
            true => format!("v.{name} = lerp(v.{name}, {}, 1 - exp(-{k} * dt))", brief(target)),
            false => format!("v *= exp(-{k} * dt)"),
        };
        match decay {
            Some(Scaling::Power(1)) if rate[0] > 0.0 => {
                let finding = format!(
                    "damping or a lerp is applied per step, not per second: along {name}, every frame keeps {} at either rate, so the decay rate is {}",
                    brief_share(kept[0]),
                    self.both(rate)
                );
                return bug(
                    Cause::DampingPerStep,
                    finding,
                    "raise the factor to the frame's length",
                    mended,
                );
            }
            Some(Scaling::Power(-1)) if rate[0] > 0.0 && is_clear => {
                let finding = format!(
                    "the damping along {name} is multiplied by dt once too often: its rate is {}",
                    self.both(rate)
                );
                return bug(Cause::ExtraDt, finding, "a rate takes one dt", mended);
            }
            Some(scaling)
                if scaling != Scaling::Power(0)
                    && factor == Scaling::Power(-1)
                    && is_first
                    && is_sharp =>
            {
                let finding = format!(
                    "a factor is multiplied by dt, where it should be raised to it: along {name}, a frame keeps {}",
                    self.both(kept)
                );
                return bug(
                    Cause::ExtraDt,
                    finding,
                    "raise the factor to the frame's length",
                    mended,
                );
            }
            _ => {}
        }

        // The rows show a piece from up to a frame after its start, and rules differ by half a frame.
        let speed = each(&|it, _| it.terms[1]);
        let launch = self.scaling(
            speed,
            each(&|it, h| 4.0 * it.deviations[1] + 1.6 * h * it.acceleration(it.start).abs()),
        );
        let decays_faster = rate[0] > 0.0 && rate[1] > 1.3 * rate[0];
        let start = each(&|it, _| it.acceleration(it.start));
        let (force, spread) = match decay {
            Some(Scaling::Power(0)) => {
                (pull, each(&|it, h| 4.0 * it.deviations[2] + (it.terms[2] * it.rate[0] * h).abs()))
            }
            _ if is_plain => (pull, each(&|it, _| 4.0 * it.deviations[2])),
            _ => (
                start,
                each(&|it, h| {
                    let change = (it.acceleration(it.end) - it.acceleration(it.start)).abs();
                    4.0 * it.deviations[2]
                        + 4.0 * (it.rate[1] * it.terms[1]).abs()
                        + 0.06 * it.acceleration(it.start).abs()
                        + 0.3 * change.min(10.0 * h * change / (it.end - it.start))
                }),
            ),
        };
        let forcing = if force == [0.0; 2]
            || !(is_plain
                || decay == Some(Scaling::Power(0))
                || is_first
                    && !decays_faster
                    && matches!(launch, Scaling::Power(0) | Scaling::Open))
        {
            Scaling::Open
        } else {
            self.scaling(force, spread)
        };
        let what =
            if is_vertical { "gravity".into() } else { format!("the acceleration along {name}") };
        let add = format!("v.{name} += {} * dt", brief(force[tuned])).replace("+= -", "-= ");
        match (launch, forcing) {
            (Scaling::Power(power @ (1 | -1)), _)
                if *is_launched
                    && (forcing == Scaling::Open
                        || forcing == Scaling::Power(power)
                        || forcing == Scaling::Power(2 * power))
                    && (power == 1 || forcing != Scaling::Open) =>
            {
                let (cause, trouble) = if power == 1 {
                    (Cause::MissingDt, "lacks dt")
                } else {
                    (Cause::ExtraDt, "is multiplied by dt once too often")
                };
                let fix = if forcing == Scaling::Power(2 * power) {
                    format!("{add}; p += v * dt")
                } else {
                    "p += v * dt".into()
                };
                bug(
                    cause,
                    format!("the move {trouble}: the speed along {name} is {}", self.both(speed)),
                    "the move takes one dt",
                    fix,
                )
            }
            (Scaling::Power(-1), Scaling::Power(0) | Scaling::Open)
                if *is_launched && (is_first || *is_from_rest) =>
            {
                let which = if is_vertical {
                    "the jump's speed".into()
                } else {
                    format!("the speed along {name}")
                };
                let (piece, rows) = (pieces[tuned], &self.measured[tuned].log.rows);
                let pull = piece.acceleration(piece.start).abs();
                let risen = (piece.terms[0]
                    - rows[piece.rows.start.saturating_sub(1)].position[*axis])
                    .abs();
                // Back at the height that it left, and before the half frame of gravity that it lost.
                let set = ((speed[tuned].powi(2) + 2.0 * pull * risen).sqrt()
                    + pull / self.rates[tuned] / 2.0)
                    .copysign(speed[tuned]);
                let finding = format!(
                    "{which} is multiplied by dt once too often: it is {}",
                    self.both(speed)
                );
                bug(
                    Cause::ExtraDt,
                    finding,
                    "a velocity that is set takes no dt",
                    format!("v.{name} = {}", crate::text::significant(set, 2)),
                )
            }
            (_, Scaling::Power(1 | 2)) => {
                let finding = format!(
                    "{what} lacks dt: it is {}, as when {} is added once a frame",
                    self.both(force),
                    brief(force[0] / self.rates[0])
                );
                bug(Cause::MissingDt, finding, "multiply it by the frame's length", add)
            }
            (_, Scaling::Power(-1 | -2)) => bug(
                Cause::ExtraDt,
                format!("{what} is multiplied by dt once too often: it is {}", self.both(force)),
                "an acceleration takes one dt",
                add,
            ),
            (Scaling::Power(1), _) if !is_first && pieces.iter().all(|it| it.is_steady()) => {
                let finding = format!(
                    "the speed along {name} is held at {} units a step, which is {}",
                    brief((speed[0] / self.rates[0]).abs()),
                    self.both(speed.map(f64::abs))
                );
                bug(
                    Cause::SpeedClamp,
                    finding,
                    "state the limit per second, or use smaller units",
                    format!("max_speed = {}", brief(speed[tuned].abs())),
                )
            }
            (Scaling::Power(-2 | -1 | 1 | 2) | Scaling::Other, _) if *is_launched && is_first => {
                Verdict::Differs
            }
            // Each bounce adds a frame's gravity to what two correct loops may differ by.
            _ if *is_launched
                && (speed[0] - speed[1]).abs()
                    > 0.03 * speed[0].abs()
                        + 4.0 * (pieces[0].deviations[1] + pieces[1].deviations[1])
                        + 2.0 * (turn + 1) as f64 * start[0].abs().max(start[1].abs())
                            / self.rates[0]
                && (pieces[0].start - pieces[1].start).abs() * self.rates[0] < 3.5
                && pieces.iter().all(|it| it.is_steady() == pieces[0].is_steady()) =>
            {
                Verdict::Differs
            }
            (_, Scaling::Other) if is_plain || decay == Some(Scaling::Power(0)) => Verdict::Differs,
            _ => Verdict::Agrees,
        }
    }

    /// The first gap that is more than first order. Each change of velocity may come a frame early or
    /// late, so a correct loop is off by at most a frame times all the changes so far.
    fn first_excess(&self, gaps: &[Gap]) -> Option<Gap> {
        let (log, h) = (self.measured[1].log, 1.0 / self.rates[0]);
        let velocity = |row: usize, axis: usize| {
            let row = row.min(log.rows.len() - 1);
            self.measured[1]
                .piece_at(axis, row)
                .map_or(0.0, |it| it.velocity(log.rows[row].time.min(it.end)))
        };
        let ahead = (3.0 * self.rates[1] * h) as usize;
        let (mut row, mut changes) = (0, [0.0; 3]);
        let axes =
            || log.position.axes().filter(|&axis| self.measured[0].log.position.present[axis]);
        gaps.iter().copied().find(|gap| {
            while row < gap.rows[1] + ahead {
                axes().for_each(|it| {
                    changes[it] += (velocity(row + 1, it) - velocity(row, it)).abs()
                });
                row += 1;
            }
            let bound = |axis: usize| {
                1.25 * h * changes[axis]
                    + 2.0 * gap.slack
                    + self.measured[1].series[axis].as_ref().map_or(0.0, |it| it.tolerance)
            };
            axes().any(|axis| !(0.0..=bound(axis)).contains(&gap.apart[axis].abs()))
        })
    }
}

/// Why two logs differ. The lower rate is first.
pub fn explain(measured: [&Measured; 2], rates: [f64; 2], gaps: &[Gap]) -> Option<Diagnosis> {
    (rates[1] > 1.02 * rates[0]).then_some(())?;
    let rows = &measured[1].log.rows;
    let is_steady = || !measured.iter().any(|it| it.stalls());
    let unstable = || frames::unstable(measured, rates).filter(|_| is_steady());
    if let Some(cause) = frames::truncated(measured, rates).or_else(unstable) {
        return Diagnosis::joined(vec![cause], rows, rows.len());
    }
    // A number applied once a frame makes uneven frames rough, and only a coarser view is smooth.
    let coarsely =
        |finest: f64| by_pieces(measured.map(|it| it.down_to(finest)).each_ref(), rates, gaps);
    is_steady().then_some(())?;
    let is_even = measured.iter().all(|it| Pace::of(it.log).even);
    let found = is_even
        .then(|| by_pieces(measured, rates, gaps))
        .flatten()
        .or_else(|| coarsely(FINEST_PHASE));
    found.or_else(|| coarsely(5.0 * FINEST_PHASE).filter(|found| found.cause.is_bug()))
}

fn by_pieces(measured: [&Measured; 2], rates: [f64; 2], gaps: &[Gap]) -> Option<Diagnosis> {
    let rows = &measured[1].log.rows;
    let is_even = measured.iter().all(|it| Pace::of(it.log).even);
    let pair = Pair { measured, rates, unevenness: if is_even { 0.01 } else { 0.04 } };
    if let Some(cause) = (0..3).find_map(|axis| pair.kept_force(axis)) {
        return Diagnosis::joined(vec![cause], rows, rows.len());
    }
    measured.iter().all(|it| it.is_regular()).then_some(())?;
    let (mut causes, mut reach, mut turns, mut spoilt) =
        (Vec::<Diagnosis>::new(), rows.len(), [0; 3], [false; 3]);
    for each in pair.matches().iter().filter(|it| !it.pieces.iter().all(|piece| piece.is_still())) {
        turns[each.axis] += 1;
        let is_short = each.pieces.iter().any(|it| it.rows.len() < FEWEST_ROWS);
        // After a bug on an axis, its later pieces no longer start alike.
        if spoilt[each.axis] || is_short || each.pieces[1].rows.start > reach {
            continue;
        }
        match pair.judge(each, turns[each.axis] - 1) {
            Verdict::Agrees => {}
            Verdict::Differs => reach = reach.min(each.pieces[1].rows.start),
            Verdict::Bug(bug) => {
                spoilt[each.axis] = true;
                causes.extend(
                    Some(*bug).filter(|bug| causes.iter().all(|known| known.fix != bug.fix)),
                );
            }
        }
    }
    if causes.is_empty() {
        causes.extend(pair.lost_jump().or_else(|| pair.tunnelling()));
    }
    let cut = measured[1]
        .log
        .position
        .axes()
        .map(|axis| measured[1].pieces[axis].last().map_or(0, |it| it.rows.end));
    let covered = cut.min().filter(|&end| end + 2 * FEWEST_ROWS < rows.len()).unwrap_or(rows.len());
    if !causes.is_empty() {
        return Diagnosis::joined(causes, rows, reach.min(covered).max(FEWEST_ROWS));
    }
    (reach == rows.len() && !frames::turns_more(measured) && pair.first_excess(gaps).is_none())
        .then_some(())?;
    let finding = format!(
        "the first-order bias of the loop's rule: at {} and {} Hz the numbers per second agree, and the logs differ by no more than a frame's delay can make",
        brief(rates[0]),
        brief(rates[1])
    );
    let help = "move by the mean of the old and the new velocity, and bounce at the time of impact; or use a fixed step";
    let bias = Diagnosis::new(
        Cause::RuleBias,
        finding,
        help,
        "old = v; v += acceleration * dt; p += (old + v) / 2 * dt",
    );
    Diagnosis::joined(vec![bias], rows, rows.len())
}
