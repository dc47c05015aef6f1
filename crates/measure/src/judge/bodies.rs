//! One verdict on several bodies.

use truearc_oracle::Scenario;

use super::report::{BodyReport, Report};

impl Report {
    /// From a report on each of the scenario's bodies. It tells of the worst, or the first to fail.
    #[doc(hidden)]
    pub fn of_bodies(scenario: &Scenario, mut each: Vec<Self>) -> Self {
        let names: Vec<&str> = scenario.bodies().iter().filter_map(Scenario::name).collect();
        let failure = |report: &Self| report.first_failure.map_or(f64::INFINITY, |it| it.time);
        let worse = |a: &Self, b: &Self| {
            (a.verdict.cmp(&b.verdict).then(failure(b).total_cmp(&failure(a))))
                .then(a.max_position_error.total_cmp(&b.max_position_error))
        };
        let worst = (0..each.len()).rev().max_by(|&a, &b| worse(&each[a], &each[b])).unwrap_or(0);
        if names.is_empty() {
            return each.swap_remove(worst);
        }
        let largest = |of: fn(&Self) -> Option<f64>| each.iter().filter_map(of).reduce(f64::max);
        let named = || names.iter().zip(&each);
        let mut not_judged: Vec<String> = Vec::new();
        for (name, part) in
            named().flat_map(|(name, it)| it.not_judged.iter().map(move |part| (name, part)))
        {
            let is_common = each.iter().all(|other| other.not_judged.contains(part));
            let text = if is_common { part.clone() } else { format!("{part} of `{name}`") };
            not_judged.extend((!not_judged.contains(&text)).then_some(text));
        }
        let summary = |(name, report): (&&str, &Self)| BodyReport {
            name: (*name).to_owned(),
            verdict: report.verdict,
            max_position_error: report.max_position_error,
            max_orientation_error: report.max_orientation_error,
        };
        let own = &each[worst];
        Self {
            body: Some(names[worst].to_owned()),
            bodies: named().map(summary).collect(),
            not_judged,
            tolerance: if own.passed {
                largest(|it| Some(it.tolerance)).unwrap_or(0.0)
            } else {
                own.tolerance
            },
            max_position_error: largest(|it| Some(it.max_position_error)).unwrap_or(0.0),
            max_velocity_error: largest(|it| it.max_velocity_error),
            max_spin_error: largest(|it| it.max_spin_error),
            max_orientation_error: largest(|it| it.max_orientation_error),
            max_energy_error: largest(|it| it.max_energy_error),
            max_apex_error: largest(|it| it.max_apex_error),
            max_impact_time_error: largest(|it| it.max_impact_time_error),
            ..own.clone()
        }
    }
}
