//! Engines to judge.

use toml::Value;
use truearc::suite::{Outcome, SuiteReport};
use truearc::{Observation, Scenario, Simulation, State};

pub type Runs = Option<Vec<Vec<Observation>>>;

pub fn rows(rule: &str, scenario: &Scenario) -> Vec<Vec<State>> {
    let rows = Simulation::new(rule.parse().unwrap()).rows(scenario).unwrap();
    rows.map(Result::unwrap).collect()
}

pub fn observed(rows: &[Vec<State>]) -> Runs {
    let run = |body: usize| rows.iter().map(|row| row[body].into()).collect();
    Some((0..rows[0].len()).map(run).collect())
}

pub fn sound(scenario: &Scenario) -> Runs {
    observed(&rows("semi-implicit", scenario))
}

/// Changes the value of each key that `change` is given, with the table that holds it.
pub fn misread(scenario: &Scenario, change: &dyn Fn(&str, &Value) -> Option<f64>) -> Scenario {
    fn walk(value: &mut Value, factor: f64, change: &dyn Fn(&str, &Value) -> Option<f64>) {
        let holder = value.clone();
        match value {
            Value::Float(number) => *number *= factor,
            Value::Array(items) => items.iter_mut().for_each(|it| walk(it, factor, change)),
            Value::Table(table) => {
                for (key, it) in table {
                    walk(it, change(key, &holder).unwrap_or(1.0), change);
                }
            }
            _ => {}
        }
    }
    let mut keys = Value::Table(scenario.to_toml().parse().unwrap());
    walk(&mut keys, 1.0, change);
    Scenario::from_toml(&keys.as_table().unwrap().to_string()).unwrap()
}

/// An engine that takes every value of one key times a factor.
pub fn scaling(key: &str, factor: f64) -> impl Fn(&Scenario) -> Runs {
    move |scenario| sound(&misread(scenario, &|name, _| (name == key).then_some(factor)))
}

pub fn with_outcome(report: &SuiteReport, outcome: Outcome) -> Vec<&str> {
    let rows = report.scenarios.iter().filter(|it| it.verdict == outcome);
    rows.map(|it| it.name.as_str()).collect()
}
