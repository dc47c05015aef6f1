//! Helpers that the tests of every crate share.

pub mod game;
pub mod strategies;

use std::fs;
use std::path::{Path, PathBuf};

use truearc::{Drag, Scenario, ScenarioBuilder, State};

/// From the root of the checkout.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join(relative)
}

pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(path(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> =
        entries.filter(|file| file.extension().is_some_and(|found| found == extension)).collect();
    files.sort();
    assert!(!files.is_empty(), "no .{extension} files in {folder}");
    files
}

pub fn read_scenario(file: &Path) -> Scenario {
    Scenario::from_toml(&fs::read_to_string(file).unwrap()).unwrap()
}

pub fn csv_rows(text: &str) -> Vec<Vec<f64>> {
    text.lines()
        .skip(1)
        .map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect())
        .collect()
}

pub fn read_rows(file: &Path) -> Vec<Vec<f64>> {
    csv_rows(&fs::read_to_string(file).unwrap())
}

pub fn row(state: State) -> Vec<f64> {
    state.values().collect()
}

pub fn bits(values: &[f64]) -> Vec<u64> {
    values.iter().map(|value| value.to_bits()).collect()
}

/// The throw that the engines were recorded with.
pub fn throw(drag: Drag) -> ScenarioBuilder {
    Scenario::builder()
        .position([0.0, 10.0])
        .velocity([12.0, 8.0])
        .gravity([0.0, -9.81])
        .drag(drag)
        .duration(4.0)
}

/// Seeded, so that every run tries the same cases.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Default::default()
    }
}

/// A scenario from its keys, with semicolons for line ends. It is sampled once a second.
pub fn scenario(keys: &str) -> Scenario {
    Scenario::from_toml(&format!("hz = 1\n{}", keys.replace(';', "\n"))).unwrap()
}

/// The file in `schemas/` must be as generated. `UPDATE_SCHEMAS=1` rewrites it.
pub fn assert_schema(name: &str, schema: &schemars::Schema) {
    let file = path(&format!("schemas/{name}.schema.json"));
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::write(&file, serde_json::to_string_pretty(schema).unwrap() + "\n").unwrap();
    }
    let stored: serde_json::Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    assert!(stored == *schema.as_value(), "{name}: rerun with UPDATE_SCHEMAS=1");
}

/// Counts what the oracle refuses, so that a sweep cannot pass by skipping its hard cases.
#[derive(Default)]
pub struct Refusals {
    tried: usize,
    refused: Vec<String>,
}

impl Refusals {
    pub fn count<T>(
        &mut self,
        scenario: &Scenario,
        result: Result<T, truearc::Error>,
    ) -> Option<T> {
        self.tried += 1;
        result.map_err(|error| self.refused.push(format!("{error}\n{}", scenario.to_toml()))).ok()
    }

    pub fn assert_at_most(&self, share: f64) {
        println!("{} of {} refused", self.refused.len(), self.tried);
        assert!(
            self.tried > 0 && self.refused.len() as f64 <= share * self.tried as f64,
            "{}",
            self.refused.join("\n")
        );
    }
}

/// Each value is within a share of the one expected, or of 1 if that is more.
#[track_caller]
pub fn assert_within(found: &[f64], expected: &[f64], share: f64) {
    let is_near = |(found, expected): (&f64, &f64)| {
        (found - expected).abs() <= share * expected.abs().max(1.0)
    };
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_near),
        "{found:?}, not {expected:?}"
    );
}

/// One step of the classical method of order 4.
pub fn runge_kutta<const N: usize>(
    state: [f64; N],
    step: f64,
    field: impl Fn(&[f64; N]) -> [f64; N],
) -> [f64; N] {
    let ahead = |slope: [f64; N], time: f64| std::array::from_fn(|i| state[i] + time * slope[i]);
    let a = field(&state);
    let b = field(&ahead(a, step / 2.0));
    let c = field(&ahead(b, step / 2.0));
    let d = field(&ahead(c, step));
    ahead(std::array::from_fn(|i| a[i] + 2.0 * (b[i] + c[i]) + d[i]), step / 6.0)
}
