//! The four answers that the judge gives.

use std::fmt;

use serde::Serialize;

/// What a run shows. It prints and serialises as `pass`, `bias`, `inconclusive` or `fail`, and is
/// ordered from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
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

    /// The first line of a result: the verdict, why, and what was left out.
    pub(crate) fn headline(self, finding: &str, not_judged: &[String]) -> String {
        let word = match self {
            Self::Pass => "passed",
            Self::Bias => "bias",
            Self::Inconclusive => "inconclusive",
            Self::Fail => "failed",
        };
        match not_judged {
            [] => format!("{word}: {finding}"),
            parts => format!("{word}: {finding}; not judged: {}", parts.join(", ")),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(serde_json::to_value(self).unwrap_or_default().as_str().unwrap_or_default())
    }
}
