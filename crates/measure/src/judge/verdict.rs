//! The four answers that the judge gives.

use serde::Serialize;

/// What a run shows. It prints and serialises as `pass`, `bias`, `inconclusive` or `fail`, and is
/// ordered from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, strum::Display)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Verdict {
    /// Every quantity that was logged is within tolerance, and the run shows enough to say so.
    Pass,
    /// The loop has no bug, and its runs at several frame rates differ by its truncation error.
    Bias,
    /// Nothing failed, but the run cannot show a pass.
    Inconclusive,
    /// Out of tolerance, or a fault in the audit.
    Fail,
}

impl Verdict {
    /// Whether a test should accept it: [`Verdict::Pass`] and [`Verdict::Bias`].
    pub fn passed(self) -> bool {
        self <= Self::Bias
    }

    /// The verdict, before an account of it.
    #[doc(hidden)]
    pub fn headline(self, account: &str) -> String {
        let word = match self {
            Self::Pass => "passed",
            Self::Bias => "bias",
            Self::Inconclusive => "inconclusive",
            Self::Fail => "failed",
        };
        format!("{word}: {account}")
    }

    /// A finding, with what was left out.
    #[doc(hidden)]
    pub fn qualified(finding: &str, not_judged: &[String]) -> String {
        match not_judged {
            [] => finding.to_owned(),
            parts => format!("{finding}; not judged: {}", parts.join(", ")),
        }
    }
}
