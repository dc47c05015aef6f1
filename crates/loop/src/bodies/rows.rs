//! A simulation of any scenario, with a row of every body's state for each frame.

use truearc_message::error::Error;
use truearc_model::rule::{Float, Formula, Scheme};
use truearc_model::scenario::sample_count;
use truearc_model::state::State;
use truearc_oracle::Scenario;

use super::scene::Scene;
use super::step::TEXTBOOK;
use crate::collision::Collision;
use crate::drag::cannot;
use crate::frames::FrameClock;
use crate::simulation::Simulation;
use crate::steps::Steps;

/// The rows of a [`Simulation`]: the state of each body, at time 0 and after each frame. An error is
/// the last item.
#[derive(Clone, Debug)]
pub struct StepRows(Runs);

#[derive(Clone, Debug)]
enum Runs {
    /// Lone bodies, each with its own steps.
    Apart(Vec<Steps>),
    Together(Box<Together>),
}

#[derive(Clone, Debug)]
struct Together {
    scene: Scene,
    simulation: Simulation,
    formula: Formula,
    clock: FrameClock,
    /// The time of the last row.
    time: Option<f64>,
}

impl Simulation {
    /// As [`Simulation::run`], for any number of bodies. Bodies that turn, that are linked or that
    /// collide take the textbook rules, in `f64` and with [`Collision::Reflect`].
    ///
    /// ```
    /// use truearc::{End, Link, Scenario, Simulation};
    ///
    /// let bob = Scenario::builder().body("bob", Scenario::builder().position([1.0, 0.0]));
    /// let swing = bob.link(Link::rod("bob", End::point([0.0, 0.0]))).gravity([0.0, -9.81]);
    /// let swing = swing.duration(1.0).build()?;
    /// let last = Simulation::new("rk4".parse()?).rows(&swing)?.last().unwrap()?;
    /// assert!((last[0].position()[0] - swing.state_at(1.0)?.position()[0]).abs() < 1e-5);
    /// # Ok::<(), truearc::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Simulation::run`].
    pub fn rows(&self, scenario: &Scenario) -> Result<StepRows, Error> {
        let Some(key) = scenario.system_key() else {
            let each = scenario.bodies().iter().map(|body| self.run(body));
            return Ok(StepRows(Runs::Apart(each.collect::<Result<_, _>>()?)));
        };
        let formula = match *self.rule.scheme() {
            Scheme::Formula(it) if TEXTBOOK.contains(&it) && self.rule.version().is_none() => it,
            _ => return Err(cannot(self.rule, key)),
        };
        let settings = [
            (self.float != Float::F64, "in `f32`".to_owned()),
            (self.damping.is_some(), "with a damping number of its own".to_owned()),
            (self.collision != Collision::Reflect, format!("with `{}`", self.collision)),
        ];
        if let Some((_, setting)) = settings.into_iter().find(|(is_given, _)| *is_given) {
            return Err(cannot(self.rule, format_args!("{key} {setting}")));
        }
        let hz = self.rate_for(scenario);
        self.validate(scenario, hz)?;
        let clock = FrameClock::new(self.frames, hz, sample_count(scenario.duration(), hz) - 1);
        let together =
            Together { scene: Scene::new(scenario), simulation: *self, formula, clock, time: None };
        Ok(StepRows(Runs::Together(Box::new(together))))
    }
}

impl StepRows {
    /// As [`Steps::clamp_note`].
    pub fn clamp_note(&self) -> Option<String> {
        let Runs::Apart(each) = &self.0 else { return None };
        each.iter().find_map(Steps::clamp_note)
    }
}

impl Together {
    fn advance(&mut self, before: f64, step: f64) -> Result<(), Error> {
        let substeps = self.simulation.substeps;
        let h = step / f64::from(substeps);
        (0..substeps).try_for_each(|substep| {
            let time = before + h * f64::from(substep);
            let kick = self.scene.step(self.formula, [before, time], h);
            self.scene.resolve(time + h, kick)
        })
    }

    fn next(&mut self) -> Option<Result<Vec<State>, Error>> {
        let (mut now, mut stepped) = (0.0, Ok(()));
        if let Some(before) = self.time {
            let frame = self.clock.next()?;
            (now, stepped) = (frame.end, self.advance(before, frame.step));
        }
        self.scene.press(self.time.replace(now).unwrap_or(-1.0), now);
        let bodies = self.scene.bodies.iter().zip(self.scene.scenario.bodies());
        let row: Vec<State> = bodies.map(|(body, keys)| body.state(now, &keys.start())).collect();
        if stepped.is_ok() && !row.iter().all(State::is_finite) {
            let rule = self.simulation.rule;
            stepped = Err(Error::accuracy(format!(
                "`{rule}` blows up: its numbers overflow at t = {now:?}"
            )));
        }
        Some(stepped.map(|()| row).inspect_err(|_| self.clock.stop()))
    }
}

impl Iterator for StepRows {
    type Item = Result<Vec<State>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Runs::Apart(each) => each
                .iter_mut()
                .map(Iterator::next)
                .collect::<Option<Vec<_>>>()
                .map(Result::from_iter),
            Runs::Together(together) => together.next(),
        }
    }
}
