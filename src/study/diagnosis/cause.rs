//! A diagnosis, as data.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::Rule;
use crate::log::Note;

/// What is wrong with a loop. It prints and serialises as `missing-dt` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// No bug: the tolerance is finer than the game's floats.
    Rounding,
    /// No bug: the error that the loop's rule has at its frame rate.
    RuleBias,
    /// Gravity, an acceleration, a brake or the move is added once a frame.
    MissingDt,
    /// A jump, a factor or the move is multiplied by dt once too often.
    ExtraDt,
    /// A factor or a lerp is applied once a frame.
    DampingPerStep,
    /// The damping number is one that another engine reads differently.
    DampingConvention,
    /// Gravity is doubled.
    GravityTwice,
    /// Gravity changes in flight, and the scenario's does not.
    GravityChanges,
    /// One of the scenario's forces or limits is not applied.
    MissingForce,
    /// Last frame's force is kept.
    ForceNotCleared,
    /// The game follows another of `linear`, `fading` and `launch`.
    WrongLaw,
    /// The step is so long that drag or a spring reverses the velocity, or blows up.
    UnstableStep,
    /// The position or the move is cut to whole units.
    TruncatedPosition,
    /// The speed is limited, and the scenario's is not.
    SpeedClamp,
    /// The body passes through a surface.
    Tunnelling,
    /// The body turns at another distance from a surface.
    WrongRadius,
    /// The body bounces by another share.
    WrongRestitution,
    /// The body does not bounce below some speed.
    BounceThreshold,
    /// The body loses speed along a surface.
    ContactFriction,
    /// The body bounces after the whole step, so it loses part of a frame or gains energy.
    LateBounce,
    /// Rows hold the next or the last frame's state.
    FrameOff,
    /// The loop's steps have another length than the log's clock says.
    WrongRate,
    /// An axis, or gravity, points the other way.
    FlippedAxis,
    /// Two axes are exchanged.
    SwappedAxes,
    /// The log is in another unit of length.
    UnitFactor,
    /// The log starts from another place.
    Offset,
    /// The loop is sound, but one of its numbers is not the scenario's.
    OtherConstants,
}

impl Cause {
    /// Whether there is something to mend.
    pub fn is_bug(self) -> bool {
        !matches!(self, Self::Rounding | Self::RuleBias)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(serde_json::to_value(self).unwrap_or_default().as_str().unwrap_or_default())
    }
}

/// A cause, the evidence for it, and what to do.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diagnosis {
    /// What is wrong.
    pub cause: Cause,
    /// What was measured, beside what was expected.
    pub finding: String,
    /// Where to look.
    pub help: Note,
    /// The line of code, or of the scenario, that mends it.
    pub fix: String,
    /// The first and last line that this cause reproduces, together with those in `also`.
    pub lines: [usize; 2],
    /// The lines after those, if any. Nothing is claimed of them.
    pub unexplained: Option<[usize; 2]>,
    /// The rules under which it reproduces them.
    #[serde(serialize_with = "serialize_ids")]
    pub(crate) rules: Vec<Rule>,
    /// The largest distance between those lines and the replay, if the loop was replayed.
    pub(crate) residual: Option<f64>,
    /// For a rule's bias, a frame rate at which the rule passes.
    pub(crate) passing_hz: Option<f64>,
    /// Further causes.
    pub also: Vec<Diagnosis>,
}

fn serialize_ids<S: Serializer>(rules: &[Rule], output: S) -> Result<S::Ok, S::Error> {
    output.collect_seq(rules.iter().map(|rule| rule.id()))
}

impl Diagnosis {
    pub(in crate::study) fn new(
        cause: Cause,
        finding: impl Into<String>,
        help: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self {
            cause,
            finding: finding.into(),
            help: Note::new(help),
            fix: fix.into(),
            lines: [0; 2],
            unexplained: None,
            rules: Vec::new(),
            residual: None,
            passing_hz: None,
            also: Vec::new(),
        }
    }

    /// The first of `causes` with the others under it, all covering the first `reach` of `rows`.
    pub(in crate::study) fn joined(
        causes: Vec<Self>,
        rows: &[crate::log::Row],
        reach: usize,
    ) -> Option<Self> {
        let lines = [rows[0].line, rows[reach.clamp(1, rows.len()) - 1].line];
        let unexplained = rows.get(reach).map(|next| [next.line, rows[rows.len() - 1].line]);
        let mut causes = causes.into_iter().map(|cause| Self { lines, unexplained, ..cause });
        Some(Self { also: Vec::new(), ..causes.next()? })
            .map(|first| Self { also: causes.collect(), ..first })
    }

    /// This cause, and then those in `also`.
    pub fn causes(&self) -> impl Iterator<Item = Cause> {
        std::iter::once(self).chain(&self.also).map(|each| each.cause)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn spell_with(&mut self, spelling: crate::note::Spelling) {
        self.help.spell_with(spelling);
        self.also.iter_mut().for_each(|further| further.spell_with(spelling));
    }
}
