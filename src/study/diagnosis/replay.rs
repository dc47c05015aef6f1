//! Runs a suspected loop, and measures how well it reproduces the log.

use crate::{Float, Scenario};

use super::Case;
use super::stepping::{Run, Stepping};
use crate::log::{Columns, Motion, Row, Steps, drift};

/// How much of a log is replayed, and how many of its rows are compared.
const MOST_STEPS: f64 = 20_000.0;
const ROWS_COMPARED: usize = 300;

/// The rows that a suspect must explain.
pub struct Witness<'a> {
    pub case: &'a Case<'a>,
    /// The loop's supposed rate.
    pub hz: f64,
    pub rows: Vec<Row>,
    /// Which part of a `Motion` failed the check.
    part: usize,
    /// The log's largest error over `rows`.
    pub error: f64,
    /// The part of an error that printing and the game's own roundings can account for.
    pub noise: f64,
    /// The same, if the game computes in f32 though the log's numbers do not show it.
    pub noise_in_f32: f64,
    velocity_noise: f64,
    top_speed: f64,
    /// Whether only gravity and drag act.
    pub plain: bool,
}

/// What a loop predicts for each row; `None` for a row before the loop's first step.
pub type Path = Vec<Option<Motion>>;
pub type Paths = Vec<(Stepping, Path)>;

impl<'a> Witness<'a> {
    /// A witness for each rate that the loop may have run at: a log may skip steps.
    pub fn all(case: &'a Case) -> Vec<Self> {
        let own = Steps::of(case.log).hz;
        let whole_steps =
            |hz: &f64| *hz != own && Steps::at(case.log, *hz).is_some_and(|steps| steps.even);
        let rates = match case.hz {
            Some(hz) => vec![hz],
            None => [Some(own), Some(case.scenario.hz()).filter(whole_steps)]
                .into_iter()
                .flatten()
                .collect(),
        };
        rates.into_iter().filter_map(|hz| Self::new(case, hz)).collect()
    }

    fn new(case: &'a Case, hz: f64) -> Option<Self> {
        let is_usable = |row: &&Row| {
            row.is_finite() && row.time * hz <= MOST_STEPS && row.time < case.first_contact
        };
        let usable = &case.log.rows[..case.log.rows.iter().take_while(is_usable).count()];
        let mut rows: Vec<Row> = usable
            .iter()
            .rev()
            .step_by(usable.len().div_ceil(ROWS_COMPARED).max(1))
            .copied()
            .collect();
        rows.reverse();
        (rows.len() >= 4).then_some(())?;

        let exact: Path = rows.iter().map(|row| (case.reference)(row.time)).collect();
        let mut witness = Self {
            case,
            hz,
            rows,
            part: 0,
            error: 0.0,
            noise: 0.0,
            noise_in_f32: 0.0,
            velocity_noise: 0.0,
            top_speed: 0.0,
            plain: is_plain(case.scenario),
        };
        if witness.miss(&exact) <= case.tolerance && case.velocity_tolerance.is_some() {
            witness.part = 1;
        }
        witness.error = witness.miss(&exact);
        let speeds =
            exact.iter().flatten().map(|motion| witness.columns().distance(motion[1], [0.0; 3]));
        witness.top_speed = speeds.fold(0.0, f64::max);
        witness.velocity_noise = witness.noise_of(1, true);
        witness.noise_in_f32 = witness.noise_of(witness.part, true);
        witness.noise = witness.noise_of(witness.part, case.log.position.precision.single);
        Some(witness)
    }

    /// What printing and the game's own roundings can account for, in one part of a `Motion`.
    fn noise_of(&self, part: usize, single: bool) -> f64 {
        let (log, columns) = (self.case.log, self.columns_of(part));
        let largest = |of: &dyn Fn(&Row) -> f64| self.rows.iter().map(of).fold(0.0, f64::max);
        let size = largest(&|row| columns.distance(row.motion()[part], [0.0; 3]));
        let steps = largest(&|row| row.time * self.hz);
        let printing = 1.5 * largest(&|row| columns.print_error(row.motion()[part]))
            + log.time_error * self.top_speed;
        // In f32 the damping factor is rounded too, the same way at every step.
        let factor = if single { steps * f64::from(f32::EPSILON) / 2.0 } else { 0.0 };
        printing + size * (drift(single, steps) + factor)
    }

    /// Whether a path has the log's velocities as well, if it has any.
    pub fn velocity_agrees(&self, path: &Path) -> bool {
        self.miss_of(1, path) <= self.velocity_noise
    }

    /// The farthest that the log gets from its first row.
    pub fn travel(&self) -> f64 {
        let from_first = |row: &Row| {
            self.columns().distance(row.motion()[self.part], self.rows[0].motion()[self.part])
        };
        self.rows.iter().map(from_first).fold(0.0, f64::max)
    }

    fn columns_of(&self, part: usize) -> Columns {
        [self.case.log.position, self.case.log.velocity][part]
    }

    fn columns(&self) -> Columns {
        self.columns_of(self.part)
    }

    pub fn judges_velocity(&self) -> bool {
        self.part == 1
    }

    /// Whether these rows would fail by themselves.
    pub fn shows_failure(&self) -> bool {
        let allowed =
            if self.part == 0 { Some(self.case.tolerance) } else { self.case.velocity_tolerance };
        allowed.is_some_and(|allowed| self.error > allowed)
    }

    /// The largest distance between the log and a path.
    pub fn miss(&self, path: &Path) -> f64 {
        self.miss_of(self.part, path)
    }

    fn miss_of(&self, part: usize, path: &Path) -> f64 {
        let pairs =
            self.rows.iter().zip(path).filter_map(|(row, motion)| Some((row.motion(), (*motion)?)));
        let distances = pairs.map(|(logged, predicted)| {
            self.columns_of(part).distance(logged[part], predicted[part])
        });
        distances.fold(
            0.0,
            |most, distance| if distance.is_nan() { f64::INFINITY } else { most.max(distance) },
        )
    }

    /// A run of `scenario` that is long enough for the rows, in f64 so that it adds no noise.
    pub fn run<'s>(&self, scenario: &'s Scenario) -> Run<'s> {
        let steps = self.step_of(&self.rows[self.rows.len() - 1]) + 1.0;
        Run { scenario, hz: self.hz, steps, rate: None, float: Float::F64 }
    }

    fn step_of(&self, row: &Row) -> f64 {
        (row.time * self.hz).round()
    }

    /// The path under each way of stepping, when each row holds the state `shift` steps later.
    pub fn replay(&self, run: Run, shift: i32) -> Paths {
        let path = |stepping: Stepping| {
            let mut states = stepping.states(run)?;
            let ([mut position, mut velocity], mut taken) = (states.next()?, 0.0);
            let mut path = Path::new();
            for row in &self.rows {
                let step = self.step_of(row) + f64::from(shift);
                while taken < step {
                    ([position, velocity], taken) = (states.next()?, taken + 1.0);
                }
                // Under uneven frames a row lies between two even steps.
                let late = row.time - self.step_of(row) / self.hz;
                let position = [0, 1, 2].map(|axis| position[axis] + velocity[axis] * late);
                path.push((step >= 0.0).then_some([position, velocity]));
            }
            Some((stepping, path))
        };
        Stepping::all(self.plain).filter_map(path).collect()
    }
}

/// Whether only gravity and drag act between walls: no wind, buttons or cap.
fn is_plain(scenario: &Scenario) -> bool {
    scenario.wind().iter().all(|&part| part == 0.0)
        && !scenario.has_inputs()
        && scenario.max_fall_speed().is_none()
}
