//! Two logs before the judge, each as the other's reference.

use serde::Serialize;
use truearc_log::{Columns, Log};
use truearc_measure::judge::{Judge, Limits, Reference};
use truearc_measure::{Quantity, Report, Verdict};
use truearc_message::digits::brief;
use truearc_message::error::Error;
use truearc_message::note::Note;
use truearc_message::text::serialize_number;

use super::feel::LogFeel;
use super::outcome::Outcome;
use super::reference::{Gap, by_positions, by_rates, gaps, row_before, rows_within};
use crate::observations::{Selection, per_second};
use crate::segments::Segments;

/// Past the part that was diagnosed, a bias may be this many times what it was there. It also grows as a
/// random walk does, since each key is seen a part of a frame late.
const BIAS_GROWTH: f64 = 2.0;
/// A rule is off by up to a frame, and a key may be seen up to half of one later.
const FRAMES_OF_BIAS: f64 = 1.5;

/// Where two logs first differ by more than is allowed.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Parting {
    /// The time.
    #[serde(rename = "t")]
    pub time: f64,
    /// Which two, counted from 0.
    pub logs: [usize; 2],
    /// The line of each.
    pub lines: [usize; 2],
    /// What differs.
    pub quantity: Quantity,
    /// By how much.
    #[serde(serialize_with = "serialize_number")]
    pub difference: f64,
}

impl Parting {
    pub(super) fn earliest(all: impl Iterator<Item = Self>) -> Option<Self> {
        all.min_by(|a, b| a.time.total_cmp(&b.time))
    }
}

/// The lower rate is first.
pub(super) struct Contest<'a> {
    /// Their places among the logs that were given.
    places: [usize; 2],
    pub cuts: [&'a Segments<'a>; 2],
    pub feels: [&'a LogFeel; 2],
    pub gaps: Vec<Gap>,
    pub tolerance: f64,
    /// Where their positions, or else their jumps, first differ.
    pub parting: Option<Parting>,
}

impl<'a> Contest<'a> {
    pub fn new(
        places: [usize; 2],
        cuts: &'a [Segments<'a>],
        feels: &'a [LogFeel],
        tolerance: Option<f64>,
    ) -> Result<Self, Error> {
        let (cuts, feels) = (places.map(|at| &cuts[at]), places.map(|at| &feels[at]));
        let [slow, fast] = cuts.map(|it| it.log);
        let gaps = gaps(slow, fast);
        if gaps.len() < 2 || slow.position.within(&fast.position).is_empty() {
            let [first, second] = [usize::min, usize::max].map(|of| of(places[0], places[1]) + 1);
            let text = format!("logs {first} and {second} share no stretch of time, or no axis");
            return Err(Error::invalid(text));
        }
        let mut contest = Self { places, cuts, feels, gaps, tolerance: f64::MAX, parting: None };
        let limits = Limits { position: tolerance, ..Limits::default() };
        let (parting, applied) = contest.judge_positions(limits, 0.0, 0.0)?;
        let of_jumps = || {
            let [own, other] =
                feels[0].unlike_jumps(feels[1], None).filter(|_| tolerance.is_none())?;
            Some(contest.parting_at(own.peak, Quantity::Apex, (own.height - other.height).abs()))
        };
        (contest.parting, contest.tolerance) = (parting.or_else(of_jumps), applied);
        Ok(contest)
    }

    pub fn rates(&self) -> [f64; 2] {
        self.feels.map(|feel| feel.hz)
    }

    /// What a player would feel to differ, if that is too much to let pass, and whether a frame or two of
    /// truncation error could account for it.
    pub fn felt_difference(&self, outcome: &Outcome) -> Option<(String, bool)> {
        let [slow, fast] = self.feels;
        let jumps =
            slow.unlike_jumps(fast, (!outcome.is_scripted).then_some(outcome.delay)).map(|both| {
                let launch = 2.0 * both[0].height / (both[0].peak - both[0].start);
                ("a jump's height", both.map(|it| it.height), launch / slow.hz)
            });
        let speeds = slow.has_unlike_top_speed(fast).then_some([slow.top_speed, fast.top_speed]);
        let speeds = if outcome.is_scripted { speeds } else { outcome.unlike_top_speeds };
        let (name, values, frame) =
            jumps.or(speeds.map(|both| ("the top speed", both, outcome.frame_gain)))?;
        let ([a, b], [slow, fast]) = (values.map(brief), self.rates().map(brief));
        let text =
            format!("{name} is {a} at {slow} Hz and {b} at {fast} Hz, which differ by over 10%");
        Some((text, (values[0] - values[1]).abs() <= FRAMES_OF_BIAS * frame))
    }

    /// The diagnosis reads only the start of a long log. This is where the rest parts by more than the
    /// bias that was found there.
    pub fn beyond_bias(&self) -> Result<Option<Parting>, Error> {
        let Some(end) = self.cuts.iter().filter_map(|it| it.cut_short_at()).reduce(f64::min) else {
            return Ok(None);
        };
        let explained = self.gaps.iter().take_while(|gap| gap.time <= end);
        let bias = explained.map(|gap| gap.distance).fold(0.0, f64::max);
        let [first, last] = [0, self.gaps.len() - 1].map(|at| self.gaps[at].time);
        let walk = ((last - first) / (end - first)).sqrt().max(1.0);
        Ok(self.judge_positions(Limits::default(), end, BIAS_GROWTH * walk * bias)?.0)
    }

    /// Where a velocity or a spin differs, of logs whose positions have been accepted.
    pub fn parting_of_rates(&self, warnings: &mut Vec<Note>) -> Result<Option<Parting>, Error> {
        let rates = self.rates();
        let [slow, fast] = self.cuts.map(|it| it.log);
        let shared = Selection::shared(slow, fast);
        if shared.velocity.is_empty() && shared.spin.is_empty() {
            return Ok(None);
        }
        let logs = [0, 1].map(|at| per_second(self.cuts[at].log, rates[at], warnings));
        let limits = Limits { position: Some(f64::MAX), ..Limits::default() };
        let each = [[0, 1], [1, 0]].map(|[own, other]| {
            let selection = Selection::shared(&logs[own], &logs[other]);
            let reference = by_rates(&logs[other], rates[0], rates[other]);
            let report = judge([&logs[own], &logs[other]], selection, reference, limits, 0.0)?;
            Ok(self.parting_in(&report))
        });
        Ok(Parting::earliest(
            each.into_iter().collect::<Result<Vec<_>, Error>>()?.into_iter().flatten(),
        ))
    }

    /// Where the positions part after the time `from`, and the tolerance that was applied.
    fn judge_positions(
        &self,
        limits: Limits,
        from: f64,
        leeway: f64,
    ) -> Result<(Option<Parting>, f64), Error> {
        let [slow, fast] = self.cuts.map(|it| it.log);
        let report = |[own, other]: [&Log; 2]| {
            let selection = Selection::shared(own, other).positions_alone();
            judge(
                [own, other],
                selection,
                by_positions(other, self.rates()[0], leeway),
                limits,
                from,
            )
        };
        // The slower log's rows are compared with a finer line, so they say best where the two part.
        let coarse = report([slow, fast])?;
        if let Some(parting) = self.parting_in(&coarse) {
            return Ok((Some(parting), coarse.tolerance));
        }
        let fine = report([fast, slow])?;
        Ok((self.parting_in(&fine), fine.tolerance.min(coarse.tolerance)))
    }

    fn parting_in(&self, report: &Report) -> Option<Parting> {
        let found =
            report.first_failure.or(report.worst).filter(|_| report.verdict == Verdict::Fail)?;
        Some(self.parting_at(found.time, found.quantity, found.error))
    }

    pub fn parting_at(&self, time: f64, quantity: Quantity, difference: f64) -> Parting {
        let line = |cut: &Segments| {
            let log = cut.log;
            log.rows[row_before(log, time) + usize::from(time >= log.end())].line
        };
        Parting { time, logs: self.places, lines: self.cuts.map(line), quantity, difference }
    }
}

/// Judges the rows of one log that the other covers, from the time `from`.
fn judge(
    [own, other]: [&Log; 2],
    selection: Selection,
    reference: Reference,
    limits: Limits,
    from: f64,
) -> Result<Report, Error> {
    let rows = rows_within(own, other).iter().filter(|row| row.time >= from);
    let observations: Vec<_> = rows.map(|row| selection.observe(row)).collect();
    Judge { reference, limits }.report(&observations)
}

impl Selection {
    /// Those that both logs have.
    fn shared(log: &Log, other: &Log) -> Self {
        Self {
            position: log.position.within(&other.position),
            velocity: log.velocity.within(&other.velocity),
            spin: log.spin.within(&other.spin),
            time_error: log.time_error,
        }
    }

    fn positions_alone(self) -> Self {
        Self { velocity: Columns { present: [false; 3], ..self.velocity }, ..self.without_spin() }
    }
}
