//! The cause of a failure.

use std::fmt;

use serde::Serialize;
use truearc_message::note::Note;
use truearc_message::setting::Spelling;
use truearc_message::text::significant;
use truearc_model::rule::Rule;

/// What is wrong with a loop. It prints and serialises as `missing-dt` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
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
    /// The velocity is cut or rounded each frame.
    TruncatedVelocity,
    /// A duration is counted in frames.
    FrameTimer,
    /// A press is lost on a frame in which no fixed step is taken.
    LostInput,
    /// A lerp or a damping acts on an axis that it should not.
    WrongAxis,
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
    /// The loop's steps have another length than the log's clock says, or a fixed step drops its remainder.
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

/// A cause, the evidence for it, and what to do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Diagnosis {
    /// What is wrong.
    pub cause: Cause,
    /// What was measured, beside what was expected.
    pub finding: String,
    /// From a probe, the printed number in which it acts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quantity: Option<String>,
    /// From a probe, when it first acts, and what the keys are doing then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<String>,
    /// Where to look.
    pub help: Note,
    /// The code, or the line of the scenario, that mends it. In code, `dt` is in seconds.
    pub fix: String,
    /// Whether the fix is code for the game, and not a setting of truearc's.
    pub fix_is_code: bool,
    /// Other causes that fit about as well, each with what would tell it from this one.
    pub rivals: Vec<String>,
    /// The first and last line that this cause reproduces, together with those in `also`.
    pub lines: [usize; 2],
    /// The lines after those, if any. Nothing is claimed of them.
    pub unexplained: Option<[usize; 2]>,
    /// The rules under which it reproduces them.
    pub rules: Vec<Rule>,
    /// The largest distance between those lines and the replay, if the loop was replayed.
    pub residual: Option<f64>,
    /// For a rule's bias, a frame rate at which the rule passes.
    pub passing_hz: Option<f64>,
    /// Further causes.
    pub also: Vec<Diagnosis>,
}

impl Diagnosis {
    /// What is said of `dt`, in a comment of the fix or after it.
    #[doc(hidden)]
    pub const UNIT_OF_DT: &str = "is the length of the frame, in seconds";

    #[doc(hidden)]
    pub fn new(
        cause: Cause,
        finding: impl Into<String>,
        help: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self {
            cause,
            finding: finding.into(),
            quantity: None,
            phase: None,
            help: Note::new(help.into()),
            fix: fix.into(),
            fix_is_code: true,
            rivals: Vec::new(),
            lines: [0; 2],
            unexplained: None,
            rules: Vec::new(),
            residual: None,
            passing_hz: None,
            also: Vec::new(),
        }
    }

    /// Marks the fix as a tolerance or a line of the scenario, which no language translates.
    #[doc(hidden)]
    #[must_use]
    pub fn with_setting_as_fix(self) -> Self {
        Self { fix_is_code: false, ..self }
    }

    /// This cause, and then those in `also`.
    pub fn causes(&self) -> impl Iterator<Item = Cause> {
        std::iter::once(self).chain(&self.also).map(|each| each.cause)
    }

    /// Each cause with its fix, on whole lines.
    #[doc(hidden)]
    pub fn advice(&self) -> String {
        let mut text = String::new();
        let further = self.also.iter().map(|it| (it, "also"));
        for (each, heading) in std::iter::once((self, "likely cause")).chain(further) {
            text +=
                &format!("{heading} ({}): {}\n  help: {}\n", each.cause, each.finding, each.help);
            text.extend(each.rivals.iter().map(|rival| format!("  or: {rival}\n")));
            text += &format!("  fix: {}\n", each.fix.replace('\n', "\n       "));
            if each.fix_is_code && each.fix.contains("dt") && !each.fix.contains(Self::UNIT_OF_DT) {
                text += &format!("  where dt {}\n", Self::UNIT_OF_DT);
            }
        }
        text
    }

    /// What the causes reproduce, in a line.
    #[doc(hidden)]
    pub fn evidence(&self) -> String {
        let [first, last] = self.lines;
        let (who, verb) = if self.also.is_empty() { ("that", "s") } else { ("together they", "") };
        let mut text = match self.residual.map(|residual| significant(residual, 2)) {
            Some(residual) => {
                format!("evidence: {who} reproduce{verb} lines {first}-{last} to within {residual}")
            }
            None => format!("evidence: what was measured on lines {first}-{last}"),
        };
        let rules: Vec<&str> = self.rules.iter().map(|rule| rule.id()).take(4).collect();
        if !rules.is_empty() && self.cause != Cause::Rounding {
            text += &format!(", stepping as {}", rules.join(" or "));
        }
        if let Some([first, last]) = self.unexplained {
            text += &format!("; lines {first}-{last} are unexplained");
        }
        text
    }

    #[doc(hidden)]
    pub fn spell(&mut self, spelling: Spelling) {
        self.help.spell(spelling);
        self.also.iter_mut().for_each(|further| further.spell(spelling));
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.advice(), self.evidence())
    }
}
