//! A log in other coordinates than its scenario, in words.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::roundest;
use truearc_message::setting::Setting;
use truearc_model::vector::AXIS_NAMES;

use crate::replay::edit::{Coordinates, Edit};
use crate::replay::evidence::Evidence;
use crate::replay::known::UNITS;

impl Evidence<'_> {
    pub(super) fn coordinates(&self, change: Coordinates, edit: &Edit, within: f64) -> Diagnosis {
        let (unit, axes) = (edit.number.value, self.case.log.position.axes());
        let factor = roundest(unit, unit.abs() * 2e-4 + edit.number.uncertainty);
        let origin = edit.offset().map(|part| roundest(part, within));
        let list = |of: &dyn Fn(usize) -> String, between: &str| {
            axes.clone().map(of).collect::<Vec<_>>().join(between)
        };
        let moved = list(&|axis| origin[axis].to_string(), ", ");
        let pair = |&(metre, name): &(f64, &str)| {
            let larger = (unit == metre).then(|| format!(", as {name} are to metres"));
            larger.or((unit == 1.0 / metre).then(|| format!(", as metres are to {name}")))
        };
        let flipped = (0..3).find(|&axis| change.signs[axis] < 0.0);
        let swapped = (0..3).find(|&axis| change.sources[axis] != axis);
        let (cause, mut finding) = match (flipped, swapped) {
            (Some(axis), _) => {
                (Cause::FlippedAxis, format!("the {} axis is flipped", AXIS_NAMES[axis]))
            }
            (_, Some(axis)) => {
                let [one, other] = [axis, change.sources[axis]].map(|it| AXIS_NAMES[it]);
                (Cause::SwappedAxes, format!("the {one} and {other} axes are swapped"))
            }
            _ if change.scales => {
                let known = UNITS.iter().find_map(pair).unwrap_or_default();
                (
                    Cause::UnitFactor,
                    format!(
                        "a unit factor: the log's lengths are {factor} times the scenario's{known}"
                    ),
                )
            }
            _ => (Cause::Offset, format!("the whole path is moved by ({moved})")),
        };
        if change.scales && cause != Cause::UnitFactor {
            finding +=
                &format!(", and there is a unit factor of {factor}, as in pixels on a screen");
        }
        if change.shifts && cause != Cause::Offset {
            finding += &format!(", measured from another origin, ({moved})");
        }
        let sign = |axis: usize| if change.signs[axis] < 0.0 { "-" } else { "" };
        let back = |axis: usize| {
            let from = change.sources[axis];
            let mut own =
                if self.axes()[1] { format!("p.{}", AXIS_NAMES[from]) } else { "p".into() };
            if origin[from] != 0.0 {
                own = format!("({own} - {})", origin[from]).replace("- -", "+ ");
            }
            let scale = if change.scales { format!(" / {factor}") } else { String::new() };
            format!("logged_{} = {}{own}{scale}", AXIS_NAMES[axis], sign(from))
        };
        let help = match cause {
            Cause::Offset => {
                "check the scenario's `position`, and which point of the body is logged"
            }
            _ if change.shifts => "write the scenario in the game's coordinates",
            _ => "write the scenario in the game's coordinates, or pass",
        };
        let mut diagnosis = Diagnosis::new(cause, finding, help, list(&back, "; "));
        if !change.shifts && cause != Cause::UnitFactor {
            let target =
                |axis: usize| format!("{}{}", sign(axis), AXIS_NAMES[change.sources[axis]]);
            diagnosis.help = diagnosis.help.suggest(Setting::Axes, list(&target, ","));
        }
        if !change.shifts && change.scales {
            diagnosis.help =
                diagnosis.help.suggest(Setting::Scale, roundest(1.0 / factor, 1e-6 / factor));
        }
        diagnosis
    }
}
