//! When no known bug reproduces a log, a fit may still show which of the scenario's numbers differs.

use super::replay::Witness;
use super::{Cause, Kind, brief, linear_rate};
use crate::log::Log;
use crate::study::identify::rate::decay_rate;
use crate::study::identify::{self, roundest};
use crate::vector::padded;

pub fn cause(witness: &Witness) -> Option<Cause> {
    let (case, scenario) = (witness.case, witness.case.scenario);
    // A fit would take wind or a held button for gravity.
    witness.plain.then_some(())?;
    let rows = case
        .log
        .rows
        .iter()
        .take_while(|row| row.time < case.first_contact)
        .take(identify::MOST_STEPS as usize)
        .copied()
        .collect();
    let log = Log { rows, summary: String::new(), warnings: Vec::new(), ..*case.log };
    let gravity = padded(scenario.gravity()).into();
    let fit = |gravity| {
        identify::identify(&log, case.hz, gravity).ok().filter(|found| !found.candidates.is_empty())
    };
    let found = fit(Some(gravity)).or_else(|| fit(None))?;
    let best = &found.candidates[0];

    let mut differences = Vec::from_iter(found.clamp.as_ref().map(|clamp| clamp.describe(&log)));
    // Rules differ from each other, and from the law, by about the decay of one step.
    let hz = found.steps.hz;
    let (damping, stated) = (best.damping?, linear_rate(scenario)?);
    let rate = decay_rate(best.rule, damping, hz);
    let slack = 1e-3 + 2.0 * rate.unwrap_or(damping) / hz;
    if let Some(rate) = rate {
        let nudged = [1.0, -1.0]
            .map(|sign| decay_rate(best.rule, damping + sign * best.damping_uncertainty, hz));
        let uncertainty =
            nudged.into_iter().flatten().fold(0.0, |most, other| (other - rate).abs().max(most));
        if (rate - stated).abs() > slack.min(0.2) * stated + uncertainty {
            let shown = roundest(rate, uncertainty + rate * slack.min(0.02) / 2.0);
            differences.push(format!("the drag's rate is {shown}, not {}", brief(stated)));
        }
    } else {
        differences.push(format!(
            "the drag is quadratic, as in `{}` with damping {}",
            best.rule,
            brief(damping)
        ));
    }
    let mut compare = |name: &str, fitted: [f64; 3], stated: [f64; 3], uncertainty: f64| {
        let size = log.position.distance(stated, [0.0; 3]);
        if log.position.distance(fitted, stated) > slack * size + 2.0 * uncertainty {
            let shown = |vector: [f64; 3], within: f64| {
                log.position
                    .axes()
                    .map(|axis| roundest(vector[axis], within).to_string())
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            differences.push(format!(
                "{name} is ({}), not ({})",
                shown(fitted, uncertainty + 1e-4 * size),
                shown(stated, 0.0)
            ));
        }
    };
    compare("gravity", best.gravity, gravity, best.gravity_uncertainty);
    if found.start_time == 0.0 {
        let [position, velocity] = (case.reference)(0.0)?;
        // Without logged velocities, half a step of gravity can be told from no change of rule.
        let unseen = if log.velocity.is_empty() {
            log.position.distance(gravity, [0.0; 3]) / hz
        } else {
            0.0
        };
        compare("the starting position", best.start[0], position, found.precision);
        compare(
            "the starting velocity",
            best.start[1],
            velocity,
            best.velocity_uncertainty + unseen / 2.0,
        );
    }
    let kind = if found.clamp.is_some() { Kind::SpeedClamp } else { Kind::OtherConstants };
    let finding =
        format!("the log fits other numbers than the scenario's: {}", differences.join("; "));
    let help = "`truearc identify LOG --write-scenario FILE` writes the scenario that the log fits";
    (!differences.is_empty()).then(|| Cause {
        rules: vec![best.rule],
        residual: Some(best.residual),
        ..Cause::new(kind, finding, help)
    })
}
