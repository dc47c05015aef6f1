//! A scenario's bodies: how they are made from its keys, and what can be read of them.

use truearc_message::error::{Error, Result};
use truearc_model::name::Name;
use truearc_model::scenario::{
    Collisions, Force, Law, Link, LinkKind, Orientation, PerAxis, Resistance, ScenarioTable,
    refuse_keys_of_a_lone_body, validate, validate_joins, validate_roster,
};

use super::validated::Scenario;

impl Scenario {
    /// Each body as the scenario that it would be by itself, with no links and no collisions. With
    /// no `[[body]]`, that is this one.
    pub fn bodies(&self) -> &[Self] {
        if self.bodies.is_empty() { std::slice::from_ref(self) } else { &self.bodies }
    }

    /// The name of one of [`Scenario::bodies`], if it is a `[[body]]`.
    pub fn name(&self) -> Option<&str> {
        self.name.as_ref().map(Name::as_str)
    }

    /// The links, in the order listed.
    pub fn links(&self) -> &[Link] {
        &self.table.link
    }

    /// How the bodies bounce off each other, if they do.
    pub fn collisions(&self) -> Option<Collisions> {
        self.table.collision
    }

    /// The mass; 1 unless given.
    pub fn mass(&self) -> f64 {
        self.table.mass.unwrap_or(1.0)
    }

    /// The principal moments of inertia, if the body turns: one in 2D, and three in 3D.
    pub fn moments(&self) -> Option<&[f64]> {
        self.table.moments.as_ref().map(PerAxis::as_slice)
    }

    /// The orientation at time 0, as it was given: an angle in 2D, and a quaternion in 3D.
    pub fn orientation(&self) -> Option<&[f64]> {
        self.table.orientation.as_ref().map(Orientation::as_slice)
    }

    /// The forces and torques, in the order listed.
    pub fn forces(&self) -> &[Force] {
        &self.table.force
    }

    /// The rows of airspeed and coefficient, if the `quadratic` law has a table.
    pub fn drag_by_speed(&self) -> Option<&[[f64; 2]]> {
        self.table.drag_by_speed()
    }

    /// The key that makes the motion more than that of lone bodies, as a message says it.
    #[doc(hidden)]
    pub fn system_key(&self) -> Option<&'static str> {
        self.system_key
    }

    #[doc(hidden)]
    pub fn has_ropes(&self) -> bool {
        self.links().iter().any(|link| link.kind() == LinkKind::Rope)
    }

    /// Refuses what a `user`, such as a command, would otherwise take only a part of.
    #[doc(hidden)]
    pub fn require_lone_body(&self, user: &str) -> Result<()> {
        let message = match self.system_key {
            _ if self.bodies.len() > 1 => {
                format!("{user} needs one body, and the scenario has {}", self.bodies.len())
            }
            Some(key) => format!("{user} needs one body without {key}"),
            None if self.bodies.is_empty() => return Ok(()),
            None => {
                format!("{user} needs one body, with its keys at the top and not in a [[body]]")
            }
        };
        Err(Error::unsupported(message))
    }

    #[inline]
    fn validated(table: ScenarioTable) -> Result<Self> {
        let resistance = validate(&table)?;
        let mut scenario =
            Self { table, resistance, bodies: Vec::new(), name: None, system_key: None };
        scenario.system_key = scenario.own_system_key();
        Ok(scenario)
    }

    #[inline]
    fn own_system_key(&self) -> Option<&'static str> {
        let keys = [
            (self.table.moments.is_some(), "`moments`"),
            (!self.table.force.is_empty(), "a [[force]]"),
            (self.drag_by_speed().is_some(), "a table of drag"),
            (self.has_surfaces() && self.table.has_rolling_friction(), "`rolling_friction`"),
        ];
        keys.into_iter().find(|(is_given, _)| *is_given).map(|(_, key)| key)
    }

    #[inline]
    pub(super) fn of_one(table: ScenarioTable) -> Result<Self> {
        if table.collision.is_some() || !table.link.is_empty() {
            let key = if table.collision.is_some() { "collision" } else { "link" };
            let message =
                format!("`{key}` needs [[body]] tables, in place of the body's keys at the top");
            return Err(Error::invalid(message).at_key(key));
        }
        let scenario = Self::validated(table)?;
        if scenario.system_key.is_some() {
            scenario.validate_system()?;
        }
        Ok(scenario)
    }

    pub(super) fn of_several(mut table: ScenarioTable) -> Result<Self> {
        validate_roster(&table)?;
        let own = table.body.iter_mut().flat_map(|body| [&mut body.position, &mut body.velocity]);
        let vectors: Vec<_> = own.chain([&mut table.gravity]).collect();
        let dimensions = vectors.iter().map(|vector| vector.len).find(|&len| len > 0).unwrap_or(0);
        vectors.into_iter().filter(|it| it.is_unset()).for_each(|it| it.len = dimensions);

        let mut bodies = Vec::new();
        for (index, (alone, keys)) in table.each_alone().zip(&table.body).enumerate() {
            if keys.position.len != dimensions {
                let message =
                    format!("`position` needs {dimensions} components, as the first body's has");
                return Err(Error::invalid(message).at_key(format_args!("body.{index}.position")));
            }
            let body = Self::validated(alone).map_err(|error| of_body(error, index, &keys.name))?;
            bodies.push(Self { name: Some(Name::new(&keys.name)?), ..body });
        }
        validate_joins(&table)?;
        let breaks = || table.obstacle.iter().any(|obstacle| obstacle.breaks());
        let system_key = if !table.link.is_empty() {
            Some("a [[link]]")
        } else if bodies.len() > 1 && table.collision.is_some() {
            Some("[collision]")
        } else if bodies.len() > 1 && breaks() {
            Some("an obstacle that `breaks` among several bodies")
        } else {
            bodies.iter().find_map(|body| body.system_key)
        };
        let scenario = Self { table, resistance: Resistance::NONE, bodies, name: None, system_key };
        scenario.validate_system()?;
        Ok(scenario)
    }

    fn validate_system(&self) -> Result<()> {
        let Some(cause) = self.system_key else { return Ok(()) };
        let rolls = |body: &Self| body.inertia().is_some() || body.moments().is_some();
        if self.table.has_rolling_friction() && !self.bodies().iter().any(rolls) {
            let message =
                "`rolling_friction` has no effect without a ball that has `inertia` or `moments`";
            let key = if self.walls().iter().any(|it| it.rolling_friction() > 0.0) {
                "wall"
            } else {
                "obstacle"
            };
            return Err(Error::unsupported(message).at_key(key));
        }
        for (index, body) in self.bodies().iter().enumerate() {
            let at =
                |error| body.name().into_iter().fold(error, |it, name| of_body(it, index, name));
            refuse_keys_of_a_lone_body(&body.table, body.law(), cause).map_err(at)?;
            if body.law() == Law::Brake && self.surfaces().any(|surface| surface.friction > 0.0) {
                let message = format!(
                    "the `brake` law beside a surface's `friction` is not solved together with {cause}"
                );
                return Err(at(Error::unsupported(message).at_key("drag.law")));
            }
        }
        Ok(())
    }
}

/// An error from a body's own scenario, placed in the whole one.
fn of_body(error: Error, index: usize, name: &str) -> Error {
    match error.key().map(str::to_owned) {
        Some(key) if ScenarioTable::is_body_key(&key) => {
            error.at_key(format_args!("body.{index}.{key}"))
        }
        _ if error.message().starts_with("the body") => {
            error.reworded(|note| note.after(format!("`{name}`: ")))
        }
        _ => error,
    }
}
