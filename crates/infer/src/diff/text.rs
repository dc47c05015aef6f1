//! A comparison of logs, as text.

use std::fmt::{self, Formatter, Write as _};

use truearc_measure::findings::phase_table;
use truearc_measure::{Quantity, Verdict};
use truearc_message::digits::brief;
use truearc_message::table::Table;
use truearc_message::text::optional;

use super::difference::Difference;

fn name_of(log: usize, names: &[String]) -> String {
    names.get(log).cloned().unwrap_or_else(|| format!("log {}", log + 1))
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text(&[]))
    }
}

impl Difference {
    /// The finding and what was left out, with the largest difference under them.
    #[doc(hidden)]
    pub fn account(&self, names: &[String]) -> String {
        let name = |log: usize| name_of(log, names);
        let (tolerance, largest) = (brief(self.tolerance), brief(self.max_position_difference));
        let finding = match (&self.reason, self.parting) {
            (Some(reason), _) => reason.clone(),
            (None, None) if self.delay.is_some() => format!(
                "the body moves by the same numbers per second in each log; the keys were pressed at other times, starting {} s apart",
                brief(self.delay.unwrap_or_default().abs())
            ),
            (None, None) => format!("the logs stay within {tolerance} of each other"),
            (None, Some(_)) if self.verdict == Verdict::Bias => format!(
                "the loop has no bug, and its truncation error puts the logs up to {largest} apart"
            ),
            (None, Some(parting)) => {
                let [a, b] = [0, 1]
                    .map(|at| format!("{} (line {})", name(parting.logs[at]), parting.lines[at]));
                let size = match parting.quantity {
                    Quantity::Position if parting.difference > self.tolerance => {
                        format!("more than {tolerance}")
                    }
                    quantity => format!("{} in {}", brief(parting.difference), quantity.name()),
                };
                format!("{a} and {b} part at t = {} s, by {size}", brief(parting.time))
            }
        };
        let finding = Verdict::qualified(&finding, &self.not_judged);
        format!("{finding}\n  largest difference in position: {largest}")
    }

    /// What to say of a failure that has no cause.
    #[doc(hidden)]
    pub fn no_cause(&self) -> Option<String> {
        let is_unexplained = self.verdict == Verdict::Fail && self.diagnosis.is_none();
        is_unexplained.then(|| "no known cause accounts for the difference".to_owned())
    }

    /// The verdict, what a player feels, and the cause. `names` has one for each log.
    #[doc(hidden)]
    pub fn text(&self, names: &[String]) -> String {
        let name = |log: usize| name_of(log, names);
        let mut text = self.verdict.headline(&self.account(names));
        let mut table =
            Table::new(["log", "Hz", "apex", "air time", "top speed", "stopping distance"]);
        for (log, feel) in self.logs.iter().enumerate() {
            let values = [
                Some(feel.hz),
                feel.apex,
                feel.air_time,
                Some(feel.top_speed),
                feel.stopping_distance,
            ];
            table.push(std::iter::once(name(log)).chain(values.map(|value| optional(value, 4))));
        }
        let _ = write!(text, "\n{table}");
        let has_failed = self.verdict == Verdict::Fail;
        if let Some(cause) = self.diagnosis.as_ref().map(ToString::to_string).or(self.no_cause()) {
            let _ = write!(text, "\n{cause}");
        }
        if let Some(share) =
            self.explained.filter(|_| self.parting.is_some() || self.delay.is_some())
        {
            let _ = write!(text, "\nmatched between the logs: {:.0}% of the motion", 100.0 * share);
        }
        let is_open =
            has_failed && self.diagnosis.as_ref().is_none_or(|it| it.unexplained.is_some());
        for (log, phases) in self.phases.iter().enumerate().filter(|it| is_open && !it.1.is_empty())
        {
            let _ = write!(text, "\nmeasured in {}:\n{}", name(log), phase_table(phases));
        }
        text
    }
}
