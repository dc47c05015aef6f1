//! A rule on several bodies, or on one that turns. Each error is the largest of any body. What a player
//! feels is not measured, and only the rates that were given are tried.

use truearc_loop::{Frames, Simulation};
use truearc_message::error::{ErrorKind, Result};
use truearc_model::state::State;
use truearc_model::vector::{difference, length};

use super::comparison::Comparison;
use super::sweep::{Run, Sweep, Uneven};
use crate::check::Standard;
use crate::judge::{Limits, Observation, Report, Scene, Verdict};
use crate::measure::{observed_order, rounding_floor};

/// A run's rows, and whether the rule overflowed after them.
struct Stepped {
    rows: Vec<Vec<State>>,
    has_overflowed: bool,
}

impl Stepped {
    fn error(&self, of_rows: f64) -> f64 {
        if self.has_overflowed { f64::INFINITY } else { of_rows }
    }
}

impl Comparison {
    fn step_bodies(&self, simulation: Simulation) -> Result<Stepped> {
        let mut stepped = Stepped { rows: Vec::new(), has_overflowed: false };
        for row in simulation.rows(self.scenario())? {
            match row {
                Err(error) if error.kind() == ErrorKind::Accuracy => stepped.has_overflowed = true,
                row => stepped.rows.push(row?),
            }
        }
        Ok(stepped)
    }

    pub(super) fn error_of_bodies(&self, simulation: Simulation) -> Result<f64> {
        let stepped = self.step_bodies(simulation)?;
        let exact = self.exact_beside(simulation, &stepped.rows.concat())?;
        let pairs = stepped.rows.iter().flatten().zip(exact.iter());
        let errors = pairs.map(|(own, exact)| length(difference(own.position, exact.position)));
        Ok(stepped.error(errors.fold(0.0, f64::max)))
    }

    fn judge_bodies(&self, scene: &Scene, stepped: &Stepped) -> Result<Report> {
        let scenario = self.scenario();
        let run = |body: usize| stepped.rows.iter().map(|row| row[body].into()).collect();
        let runs: Vec<Vec<Observation>> = (0..scenario.bodies().len()).map(run).collect();
        let limits =
            Limits { position: self.given_tolerance, is_excerpt: true, ..Limits::default() };
        let standard = Standard { scene, scenario, limits, golden: None, simulation: None };
        Ok(Report::of_bodies(scenario, standard.reports(&runs)?))
    }

    pub(super) fn bodies_pass(&self, scene: &Scene, simulation: Simulation) -> bool {
        let stepped = self.step_bodies(simulation).ok().filter(|it| !it.has_overflowed);
        stepped.is_some_and(|it| self.judge_bodies(scene, &it).is_ok_and(|report| report.passed()))
    }

    pub(super) fn sweep_bodies(
        &self,
        scene: &Scene,
        simulation: Simulation,
        rates: &[f64],
    ) -> Result<Sweep> {
        let (mut runs, mut before) = (Vec::new(), None);
        for &hz in rates {
            let stepped = self.step_bodies(simulation.hz(hz))?;
            let report = self.judge_bodies(scene, &stepped)?;
            let error = stepped.error(report.max_position_error);
            let floor = rounding_floor(&stepped.rows.concat(), f64::EPSILON);
            let point =
                (error > floor * f64::from(simulation.substep_count())).then_some((hz, error));
            let under =
                |frames: Frames| self.error_of_bodies(simulation.hz(hz).frames(frames)).ok();
            runs.push(Run {
                hz,
                verdict: if stepped.has_overflowed { Verdict::Fail } else { report.verdict },
                reason: (error <= self.tolerance && !report.passed()).then(|| report.in_one_line()),
                max_position_error: error,
                max_velocity_error: stepped.error(report.max_velocity_error.unwrap_or(0.0)),
                max_orientation_error: report.max_orientation_error.map(|it| stepped.error(it)),
                order: before.zip(point).and_then(|(before, point)| observed_order(before, point)),
                feel: self.feel,
                uneven: Uneven {
                    jitter: under(Frames::Jitter(self.seed)),
                    hitch: under(Frames::Hitch),
                    whole_milliseconds: under(Frames::WholeMilliseconds),
                },
                audit: None,
                missed_bounces: None,
                wrong_way_bounces: None,
                speed_clamped: false,
            });
            before = point;
        }
        let failed =
            runs.iter().filter(|run| !run.verdict.passed()).map(|run| run.hz).fold(0.0, f64::max);
        let lowest_hz = rates.iter().copied().filter(|&hz| hz > failed).reduce(f64::min);
        let (spread, stability) = Default::default();
        Ok(Sweep {
            runs,
            spread,
            stability,
            tolerance: self.tolerance,
            lowest_hz,
            highest_hz: lowest_hz,
        })
    }
}
