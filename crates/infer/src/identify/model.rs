//! What a rule predicts for a log's flights, and how far the log may differ and still agree.

use std::ops::Range;

use truearc_log::{Log, Motion, Row};
use truearc_loop::{Body, Dynamics, LinearSpring, Simulation, Stepper};
use truearc_model::rule::{Float, Rule};
use truearc_model::scenario::Law;
use truearc_oracle::Scenario;

use crate::noise::{Extent, Noise};
use crate::steps::Pace;

/// The most rows of one flight that enter a fit, spread over its length.
const ROWS_FITTED: usize = 250;
/// The fewest rows that say more than a fit's own unknowns.
pub(super) const FEWEST_ROWS: usize = 6;
/// How many steps of one flight are fitted. Every rule is replayed over them some hundred times.
pub(super) const MOST_STEPS: u64 = 5000;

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
    pub fn new(log: &Log, steps: &Pace, range: Range<usize>) -> Self {
        // Uneven steps must each be replayed; even ones can be counted.
        let stride = if steps.even { range.len().div_ceil(ROWS_FITTED) } else { 1 };
        let range = range.start..range.end.min(range.start + stride * ROWS_FITTED);
        let picked = || range.clone().step_by(stride);
        // A log that begins a step or two in is traced back to its launch.
        let lead = Some((log.rows[range.start].time * steps.hz).round());
        let lead = lead.filter(|&lead| steps.even && lead <= 4.0 && range.start == 0);
        let count = |row| steps.since_first[row] - steps.since_first[range.start];
        Self {
            rows: picked().map(|row| log.rows[row]).collect(),
            steps: picked().map(|row: usize| count(row) + lead.unwrap_or(0.0) as u64).collect(),
            start_time: if lead.is_some() { 0.0 } else { log.rows[range.start].time },
            range,
        }
    }

    pub fn rough_start(&self) -> Motion {
        let (first, next) = (self.rows[0], self.rows[2]);
        let slope =
            |axis: usize| (next.position[axis] - first.position[axis]) / (next.time - first.time);
        [first.position, [0, 1, 2].map(slope)]
    }
}

/// Which of the forces, other than gravity, a fit has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forces {
    pub linear: bool,
    pub quadratic: bool,
    pub spring: bool,

    /// A force across the velocity, in proportion to it, and whether that may turn it about any axis. Over a
    /// short flight in 3D, only one about the vertical can be told from gravity.
    pub lift: bool,
    pub is_tilted: bool,
}

impl Forces {
    pub const NONE: Self =
        Self { linear: false, quadratic: false, spring: false, lift: false, is_tilted: false };
    pub const LINEAR: Self = Self { linear: true, ..Self::NONE };
    pub const QUADRATIC: Self = Self { quadratic: true, ..Self::NONE };
    pub const BOTH: Self = Self { quadratic: true, ..Self::LINEAR };
    pub const SPRING: Self = Self { spring: true, ..Self::LINEAR };
    pub const LIFTS: [Self; 4] = [
        Self { lift: true, ..Self::LINEAR },
        Self { lift: true, ..Self::BOTH },
        Self { lift: true, is_tilted: true, ..Self::LINEAR },
        Self { lift: true, is_tilted: true, ..Self::BOTH },
    ];
}

/// What a fit solves for.
#[derive(Clone, Debug, Default)]
pub struct Unknowns {
    /// The decay rate per second, so that one starting guess serves every rule.
    pub rate: f64,
    pub coefficient: f64,
    pub stiffness: f64,

    /// The acceleration is this crossed with the velocity.
    pub lift: [f64; 3],
    /// With a spring, the whole pull at the origin: gravity plus the stiffness times the anchor.
    pub gravity: [f64; 3],
    /// One for each flight.
    pub starts: Vec<Motion>,
}

/// The flights to fit.
#[derive(Clone)]
pub struct Evidence<'a> {
    pub log: &'a Log,
    pub steps: &'a Pace,
    pub flights: Vec<Flight>,
    pub gravity: Option<[f64; 3]>,
    /// Whether to allow for f32 arithmetic.
    pub single: bool,
    /// The standard deviation of measured positions.
    pub noise: Option<f64>,

    /// The positions are only sums of the logged velocity, so they say nothing more.
    pub is_summed: bool,
    /// The positions scatter as a sensor's do.
    pub is_measured: bool,
}

/// The rule's own number for a decay rate; `Some(None)` if the rule's drag is fixed.
pub fn damping(rule: Rule, forces: Forces, rate: f64, hz: f64) -> Option<Option<f64>> {
    match rule.fixed_hz() {
        Some(_) => Some(None),
        // Where no one rate describes the drag, the rule's own number is what is fitted.
        None if rule.is_quadratic()
            || rule.scheme().is_friction()
            || forces.quadratic
            || forces.spring
            || forces.lift =>
        {
            Some(Some(rate))
        }
        None => rule.damping_for(rate, hz).map(Some),
    }
}

impl Evidence<'_> {
    /// Lays out motions as one number for each number in the log.
    fn flatten(&self, motion: Motion, into: &mut Vec<f64>) {
        into.extend(self.log.position.axes().map(|axis| motion[0][axis]));
        into.extend(
            self.log.velocity.axes().filter(|_| self.noise.is_none()).map(|axis| motion[1][axis]),
        );
    }

    fn each_number(&self, of_flight: impl Fn(&Flight) -> Vec<Motion>) -> Vec<f64> {
        let mut numbers = Vec::new();
        self.flights
            .iter()
            .flat_map(of_flight)
            .for_each(|motion| self.flatten(motion, &mut numbers));
        numbers
    }

    pub fn observed(&self) -> Vec<f64> {
        self.each_number(|flight| flight.rows.iter().map(Row::motion).collect())
    }

    /// 1 for each number that is a position, and 0 for a velocity; or the reverse, if only that was logged.
    pub fn position_mask(&self) -> Vec<f64> {
        self.each_number(|flight| {
            vec![[!self.is_summed, self.is_summed].map(|it| [f64::from(it); 3]); flight.rows.len()]
        })
    }

    /// How far each number may be from the right rule's: its print error, plus the game's own
    /// roundings. Errors spread evenly over a tolerance have a deviation of `1 / sqrt(3)` of it.
    pub fn tolerances(&self) -> Vec<f64> {
        let log = self.log;
        let mut noise = Noise::of(log, self.steps.even);
        noise.single = self.single;
        self.each_number(|Flight { rows, steps, .. }| {
            if let Some(scatter) = self.noise {
                return vec![[[(3f64.sqrt() * scatter).max(1e-100); 3]; 2]; rows.len()];
            }
            let largest = |part: usize| {
                rows.iter()
                    .flat_map(|row| row.motion()[part])
                    .fold(0.0, |most, it| it.abs().max(most))
            };
            let frames = steps[steps.len() - 1] as f64;
            let span = rows[rows.len() - 1].time - rows[0].time;
            let pace = |pair: &[Row]| {
                log.position.distance(pair[1].position, pair[0].position)
                    / (pair[1].time - pair[0].time)
            };
            let speed = rows.windows(2).map(pace).fold(largest(1), f64::max);
            let size = largest(0).max(speed * span / 2.0);
            let extents = [
                Extent { frames, size, rate: speed },
                Extent { frames, size: speed, rate: 2.0 * speed / span },
            ];
            let of_row = |row: &Row| {
                let position =
                    |value| if self.is_summed { size } else { noise.position(value, extents[0]) };
                [
                    row.position.map(position),
                    row.velocity.map(|value| noise.velocity(value, extents[1])),
                ]
            };
            rows.iter().map(of_row).collect()
        })
    }

    /// The rule with these numbers, in f64 whatever the engine's type: a fit needs a smooth function.
    pub fn dynamics(&self, rule: Rule, forces: Forces, unknowns: &Unknowns) -> Option<Dynamics> {
        let own = damping(rule, forces, unknowns.rate, self.steps.hz)?;
        let simulation = Simulation::new(rule).float(Float::F64);
        let simulation = own.map_or(simulation, |_| simulation.damping(0.5));
        let scenario = Scenario::builder().gravity(unknowns.gravity).duration(1.0).build().ok()?;
        let mut dynamics = Stepper::new(&scenario, &simulation).ok()?.dynamics;
        dynamics.stores_single_velocity = false;
        // On its way, a fit may pass through numbers that no game would be given.
        dynamics.drag.damping = own.map_or(dynamics.drag.damping, |own| [own; 3]);
        if forces.quadratic || rule.is_quadratic() {
            let coefficient = if forces.quadratic { unknowns.coefficient } else { unknowns.rate };
            (dynamics.drag.law, dynamics.drag.coefficient) = (Law::Quadratic, coefficient);
        }
        dynamics.spring = forces.spring.then(|| LinearSpring {
            stiffness: [unknowns.stiffness; 3],
            ..LinearSpring::default()
        });
        dynamics.lift = f64::from(forces.lift);
        Some(dynamics)
    }

    /// The log's numbers as `rule` would have them, unless it cannot run with these unknowns.
    pub fn predicted(&self, rule: Rule, forces: Forces, unknowns: &Unknowns) -> Option<Vec<f64>> {
        let dynamics = self.dynamics(rule, forces, unknowns)?;
        let mut numbers = Vec::new();
        for (flight, &[position, velocity]) in self.flights.iter().zip(&unknowns.starts) {
            let (mut body, mut taken, mut time) = (
                Body { position, velocity, spin: unknowns.lift, ..Body::default() },
                0,
                flight.start_time,
            );
            for (row, &step) in flight.rows.iter().zip(&flight.steps) {
                let h = if self.steps.even { 1.0 / self.steps.hz } else { row.time - time };
                body = (taken..step).fold(body, |body, _| dynamics.step(body, 0.0, h));
                (taken, time) = (step, row.time);
                self.flatten([body.position, body.velocity], &mut numbers);
            }
        }
        Some(numbers)
    }
}
