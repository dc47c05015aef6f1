//! What a rule predicts for a log's flights, and how far the log may differ and still agree.

use std::ops::Range;

use crate::{Float, Rule, Scenario, Simulation};
use nalgebra::DVector;

use super::rate;
use crate::log::{self, Columns, Log, Motion, Row, Steps};

/// The most rows of one flight that enter a fit, spread over its length.
const ROWS_FITTED: usize = 250;

/// The rows of one free flight.
#[derive(Clone)]
pub struct Flight {
    pub range: Range<usize>,
    pub rows: Vec<Row>,
    /// Each row's count of steps since the state that the fit solves for.
    steps: Vec<u64>,
    /// That state's time on the log's clock.
    pub start_time: f64,
}

impl Flight {
    pub fn new(log: &Log, steps: &Steps, range: Range<usize>) -> Self {
        // Uneven steps must each be replayed; even ones can be counted.
        let stride = if steps.even { range.len().div_ceil(ROWS_FITTED) } else { 1 };
        let range = range.start..range.end.min(range.start + stride * ROWS_FITTED);
        let picked = || range.clone().step_by(stride);
        // A log that begins a step or two in is traced back to its launch.
        let lead = Some((log.rows[range.start].time * steps.hz).round())
            .filter(|&lead| steps.even && lead <= 4.0);
        Self {
            rows: picked().map(|row| log.rows[row]).collect(),
            steps: picked()
                .map(|row| {
                    steps.since_first[row] - steps.since_first[range.start]
                        + lead.unwrap_or(0.0) as u64
                })
                .collect(),
            start_time: if lead.is_some() { 0.0 } else { log.rows[range.start].time },
            range,
        }
    }

    pub fn rough_start(&self) -> Motion {
        let (first, next) = (self.rows[0], self.rows[2]);
        [
            first.position,
            [0, 1, 2].map(|axis| {
                (next.position[axis] - first.position[axis]) / (next.time - first.time)
            }),
        ]
    }
}

/// What a fit solves for.
#[derive(Clone, Debug)]
pub struct Unknowns {
    /// The decay rate per second, so that one starting guess serves every rule.
    pub rate: f64,
    pub gravity: [f64; 3],
    /// One for each flight.
    pub starts: Vec<Motion>,
}

/// The flights to fit.
#[derive(Clone)]
pub struct Evidence<'a> {
    pub log: &'a Log,
    pub steps: &'a Steps,
    pub flights: Vec<Flight>,
    pub gravity: Option<[f64; 3]>,
    /// Whether to allow for f32 arithmetic.
    pub single: bool,
}

/// The rule's own number for a decay rate; `Some(None)` if the rule's drag is fixed.
pub fn damping(rule: Rule, rate: f64, hz: f64) -> Option<Option<f64>> {
    match rule.fixed_hz() {
        Some(_) => Some(None),
        // No one rate describes a quadratic drag, so its own number is what is fitted.
        None if rule.is_quadratic() => Some(Some(rate)),
        None => rate::damping_for(rule, rate, hz).map(Some),
    }
}

impl Evidence<'_> {
    /// The vectors that the log has, each with its index in a `Motion`.
    fn columns(&self) -> [(usize, &Columns); 2] {
        [(0, &self.log.position), (1, &self.log.velocity)]
    }

    /// Lays out a flight's motions as one number for each number in the log.
    fn flatten(&self, motions: impl Iterator<Item = Motion>, into: &mut Vec<f64>) {
        for motion in motions {
            for (part, columns) in self.columns() {
                into.extend(columns.axes().map(|axis| motion[part][axis]));
            }
        }
    }

    fn each_number(&self, of_flight: impl Fn(&Flight) -> Vec<Motion>) -> DVector<f64> {
        let mut numbers = Vec::new();
        self.flights
            .iter()
            .for_each(|flight| self.flatten(of_flight(flight).into_iter(), &mut numbers));
        numbers.into()
    }

    pub fn observed(&self) -> DVector<f64> {
        self.each_number(|flight| flight.rows.iter().map(Row::motion).collect())
    }

    /// 1 for each number that is a position, and 0 for a velocity.
    pub fn position_mask(&self) -> DVector<f64> {
        self.each_number(|flight| vec![[[1.0; 3], [0.0; 3]]; flight.rows.len()])
    }

    /// How far each number may be from the right rule's: its print error, plus the game's own
    /// roundings.
    pub fn tolerances(&self) -> DVector<f64> {
        self.each_number(|flight| {
            let largest = |vector: fn(&Row) -> [f64; 3]| {
                flight
                    .rows
                    .iter()
                    .flat_map(vector)
                    .fold(0.0, |most: f64, value| most.max(value.abs()))
            };
            let count = flight.steps[flight.steps.len() - 1] as f64;
            let growth = log::drift(self.single, count);
            let span = flight.rows[flight.rows.len() - 1].time - flight.rows[0].time;
            let speed = flight
                .rows
                .windows(2)
                .map(|pair| {
                    self.log.position.distance(pair[1].position, pair[0].position)
                        / (pair[1].time - pair[0].time)
                })
                .fold(largest(|row| row.velocity), f64::max);
            let timing = if self.steps.even { 0.0 } else { self.log.time_error };
            let position =
                growth * largest(|row| row.position).max(speed * span / 2.0) + timing * speed;
            let velocity = growth * speed + 2.0 * timing * speed / span;
            let of_row = |row: &Row| {
                [
                    row.position.map(|value| {
                        (self.log.position.precision.error(value) + position).max(1e-100)
                    }),
                    row.velocity.map(|value| {
                        (self.log.velocity.precision.error(value) + velocity).max(1e-100)
                    }),
                ]
            };
            flight.rows.iter().map(of_row).collect()
        })
    }

    /// The log's numbers as `rule` would have them, unless it cannot run with these unknowns.
    pub fn predicted(&self, rule: Rule, unknowns: &Unknowns) -> Option<DVector<f64>> {
        // In f64 whatever the engine's type: the fit needs a smooth function.
        let mut simulation = Simulation::new(rule).float(Float::F64);
        if let Some(damping) = damping(rule, unknowns.rate, self.steps.hz)? {
            simulation = simulation.damping(damping);
        }
        let run = |[position, velocity]: Motion, hz: f64, count: u64| {
            let scenario =
                Scenario::builder().position(position).velocity(velocity).gravity(unknowns.gravity);
            let states = simulation
                .run(&scenario.hz(hz).duration((count as f64 + 0.5) / hz).build().ok()?)
                .ok()?;
            Some(
                states
                    .map_while(Result::ok)
                    .map(|state| -> Motion { [state.position_as(), state.velocity_as()] }),
            )
        };
        let mut numbers = Vec::new();
        for (flight, &start) in self.flights.iter().zip(&unknowns.starts) {
            let mut motions = Vec::with_capacity(flight.rows.len());
            if self.steps.even {
                let (mut states, mut taken) =
                    (run(start, self.steps.hz, flight.steps[flight.steps.len() - 1])?, 0);
                for &step in &flight.steps {
                    motions.push(states.nth((step - taken) as usize)?);
                    taken = step + 1;
                }
            } else {
                motions.push(start);
                for pair in flight.rows.windows(2) {
                    motions.push(
                        run(motions[motions.len() - 1], 1.0 / (pair[1].time - pair[0].time), 1)?
                            .nth(1)?,
                    );
                }
            }
            self.flatten(motions.into_iter(), &mut numbers);
        }
        Some(numbers.into())
    }

    /// The velocity after `time` under the law that the rule tends to, which has no clamp.
    pub fn velocity_without_clamp(
        &self,
        rule: Rule,
        unknowns: &Unknowns,
        [position, velocity]: Motion,
        time: f64,
    ) -> Option<[f64; 3]> {
        let scenario =
            Scenario::builder().position(position).velocity(velocity).gravity(unknowns.gravity);
        let drag = super::fitted_scenario::drag(
            rule,
            damping(rule, unknowns.rate, self.steps.hz)??,
            self.steps.hz,
        );
        let scenario = scenario.drag(drag).hz(self.steps.hz).duration(time).build().ok()?;
        Some(Simulation::new("rk4".parse().ok()?).run(&scenario).ok()?.last()?.ok()?.velocity_as())
    }
}
