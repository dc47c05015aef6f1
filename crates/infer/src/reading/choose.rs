//! The cheapest reading, and any that ties with it.

use truearc_log::{Choice, Log, Reading};
use truearc_oracle::Scenario;

use super::score::description_length;

/// A reading within this many bits of the best is more than a quarter as likely.
const TIE_BITS: f64 = 2.0;
/// Two clocks whose spans differ by less than this share give the same constants, near enough.
const SAME_SPAN: f64 = 0.05;

/// `readings` must not be empty.
pub fn choose(readings: &[Reading], scenario: Option<&Scenario>) -> Choice {
    let cost = |reading: &Reading| reading.bits + description_length(&reading.log, scenario);
    let mut ranked: Vec<(usize, f64)> = readings.iter().map(cost).enumerate().collect();
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (best, least) = ranked[0];
    let mut near = ranked.iter().take_while(|it| it.1 < least + TIE_BITS).map(|it| it.0);
    Choice { best, rival: near.find(|&at| differ(&readings[best].log, &readings[at].log)) }
}

/// Whether two readings would give different answers. Where each starts does not count, since a
/// warning covers that, and nor does an axis that never moves.
fn differ(a: &Log, b: &Log) -> bool {
    let rows = a.rows.len().min(b.rows.len());
    let span = |log: &Log| log.rows[rows - 1].time - log.rows[0].time;
    let paths = |log: &Log| -> Vec<Vec<u64>> {
        let path =
            |axis: usize| log.rows[..rows].iter().map(|it| it.position[axis].to_bits()).collect();
        log.position
            .axes()
            .map(path)
            .filter(|path: &Vec<u64>| path.iter().any(|x| *x != path[0]))
            .collect()
    };
    (span(a) - span(b)).abs() > SAME_SPAN * span(a).abs() || paths(a) != paths(b)
}
