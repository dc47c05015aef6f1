//! A log in other coordinates than its scenario, in words.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::roundest;
use truearc_message::setting::Setting;
use truearc_model::vector::AXIS_NAMES;

use super::evidence::Evidence;
use super::knob::{Coordinates, Fault};
use super::readings::UNITS;

impl Evidence<'_> {
    pub fn coordinates(&self, change: Coordinates, fault: &Fault, within: f64) -> Diagnosis {
        let [unit, origin @ ..] = fault.values;
        let axes = self.case.log.position.axes();
        let factor = roundest(unit, unit.abs() * 2e-4 + fault.uncertainty);
        let origin = origin.map(|part| roundest(part, within));
        let list = |of: &dyn Fn(usize) -> String, between: &str| {
            axes.clone().map(of).collect::<Vec<_>>().join(between)
        };
        let pair = |&(metre, name): &(f64, &str)| match fault.reading {
            Some(_) if unit == metre => Some(format!(", as {name} are to metres")),
            Some(_) if unit == 1.0 / metre => Some(format!(", as metres are to {name}")),
            _ => None,
        };
        let flipped = (0..3).find(|&axis| change.signs[axis] < 0.0);
        let swapped = (0..3).find(|&axis| change.sources[axis] != axis);
        let (cause, mut finding) = match (flipped, swapped) {
            (Some(axis), _) => {
                (Cause::FlippedAxis, format!("the {} axis is flipped", AXIS_NAMES[axis]))
            }
            (_, Some(axis)) => (
                Cause::SwappedAxes,
                format!(
                    "the {} and {} axes are swapped",
                    AXIS_NAMES[axis], AXIS_NAMES[change.sources[axis]]
                ),
            ),
            _ if change.scales => (
                Cause::UnitFactor,
                format!(
                    "a unit factor: the log's lengths are {factor} times the scenario's{}",
                    UNITS.iter().find_map(pair).unwrap_or_default()
                ),
            ),
            _ => (
                Cause::Offset,
                format!(
                    "the whole path is moved by ({})",
                    list(&|axis| origin[axis].to_string(), ", ")
                ),
            ),
        };
        if change.scales && cause != Cause::UnitFactor {
            finding +=
                &format!(", and there is a unit factor of {factor}, as in pixels on a screen");
        }
        if change.shifts && cause != Cause::Offset {
            finding += &format!(
                ", measured from another origin, ({})",
                list(&|axis| origin[axis].to_string(), ", ")
            );
        }
        let back = |axis: usize| {
            let from = change.sources[axis];
            let own = format!("p.{}", AXIS_NAMES[from]);
            let moved = if origin[from] == 0.0 {
                own
            } else {
                format!("({own} - {})", origin[from]).replace("- -", "+ ")
            };
            format!(
                "{}{moved}{}",
                if change.signs[from] < 0.0 { "-" } else { "" },
                if change.scales { format!(" / {factor}") } else { String::new() }
            )
        };
        let help = match cause {
            Cause::Offset => {
                "check the scenario's `position`, and which point of the body is logged"
            }
            _ if change.shifts => "write the scenario in the game's coordinates",
            _ => "write the scenario in the game's coordinates, or pass",
        };
        let mut diagnosis =
            Diagnosis::new(cause, finding, help, format!("print({})", list(&back, ", ")));
        if !change.shifts && cause != Cause::UnitFactor {
            let target = |axis: usize| {
                format!(
                    "{}{}",
                    if change.signs[axis] < 0.0 { "-" } else { "" },
                    AXIS_NAMES[change.sources[axis]]
                )
            };
            diagnosis.help = diagnosis.help.suggest(Setting::Axes, list(&target, ","));
        }
        if !change.shifts && change.scales {
            diagnosis.help =
                diagnosis.help.suggest(Setting::Scale, roundest(1.0 / factor, 1e-6 / factor));
        }
        diagnosis
    }
}
