//! Reasons to refuse several bodies, their links, or their start.

use truearc_message::error::{Error, Result};
use truearc_message::names::unknown_name;

use super::require::{
    require, require_at_most, require_not_negative, require_positive, require_vector,
};
use crate::geometry::margins::START_ROUNDING;
use crate::name::Name;
use crate::scenario::drag::Law;
use crate::scenario::link::{Attachment, Link, LinkKind};
use crate::scenario::table::ScenarioTable;
use crate::vector::{difference, length};

const MOST_BODIES: usize = 256;
/// Linked bodies are one system of equations, whose cost grows as the cube of their number.
const MOST_LINKS: usize = 32;
/// Each body keeps its own copy of the obstacles, grown by its radius.
const MOST_BODIES_TIMES_OBSTACLES: usize = 250_000;

/// How far the distance between two points is above `wanted`; zero if only rounding puts it off.
#[doc(hidden)]
pub fn start_excess([from, to]: [[f64; 3]; 2], wanted: f64) -> f64 {
    let excess = length(difference(from, to)) - wanted;
    if excess.abs() <= START_ROUNDING * (length(from) + length(to) + wanted) { 0.0 } else { excess }
}

/// What can be checked before each body is.
#[doc(hidden)]
pub fn validate_roster(table: &ScenarioTable) -> Result<()> {
    if let Some(key) = table.first_body_key() {
        let message = format!("with [[body]] tables, `{key}` belongs in each of them");
        return Err(Error::invalid(message).at_key(key));
    }
    if table.body.len() > MOST_BODIES {
        let message = format!("{} bodies are past the limit of {MOST_BODIES}", table.body.len());
        return Err(Error::invalid(message).at_key(format_args!("body.{MOST_BODIES}")));
    }
    if table.body.len() * table.obstacle.len() > MOST_BODIES_TIMES_OBSTACLES {
        let message =
            format!("bodies times obstacles is past the limit of {MOST_BODIES_TIMES_OBSTACLES}");
        return Err(Error::invalid(message).at_key("obstacle"));
    }
    for (index, body) in table.body.iter().enumerate() {
        let at = |error: Error| error.at_key(format_args!("body.{index}.name"));
        Name::new(&body.name).map_err(at)?;
        if table.body[..index].iter().any(|other| other.name == body.name) {
            return Err(at(Error::invalid(format!("two bodies are named `{}`", body.name))));
        }
        if body.had_other_keys {
            return Err(at(Error::invalid(format!(
                "body `{}` was given a key of the whole scenario, such as `gravity` or a wall",
                body.name
            ))));
        }
    }
    Ok(())
}

/// The links and the collisions, once each body is valid.
#[doc(hidden)]
pub fn validate_joins(table: &ScenarioTable) -> Result<()> {
    require_at_most(MOST_LINKS, table.link.len(), "link")?;
    for (index, link) in table.link.iter().enumerate() {
        validate_link(table, link, &format!("link.{index}"))?;
    }
    let Some(collision) = table.collision else { return Ok(()) };
    require_share("collision.restitution", collision.restitution)?;
    require_not_negative("collision.friction", collision.friction)?;
    for (index, body) in table.body.iter().enumerate() {
        let at = |error: Error| Err(error.at_key(format_args!("body.{index}.position")));
        if body.size.is_some() {
            let message = "only balls collide with each other; give a `radius` in place of `size`";
            return Err(Error::unsupported(message).at_key(format_args!("body.{index}.size")));
        }
        for other in &table.body[..index] {
            let (a, b, reach) = (&other.name, &body.name, body.radius + other.radius);
            if reach == 0.0 {
                let message = format!("`{a}` and `{b}` cannot collide: give them a `radius`");
                return at(Error::unsupported(message));
            }
            let depth = -start_excess([body.position.values, other.position.values], reach);
            if depth > 0.0 {
                return at(Error::invalid(format!("`{b}` starts inside `{a}` by {depth:?}")));
            }
        }
    }
    Ok(())
}

fn require_share(key: impl std::fmt::Display, share: f64) -> Result<()> {
    require(key, share, (0.0..=1.0).contains(&share), "from 0 to 1")
}

fn validate_link(table: &ScenarioTable, link: &Link, key: &str) -> Result<()> {
    let refuse = |part: &str, message: String| {
        Err(Error::invalid(message).at_key(format_args!("{key}.{part}")))
    };
    let mut places = [[0.0; 3]; 2];
    for ((part, end), place) in ["from", "to"].into_iter().zip(link.ends()).zip(&mut places) {
        *place = match &end.0 {
            Attachment::Point(point) => {
                require_vector(format_args!("{key}.{part}"), point, table.dimensions())?;
                point.values
            }
            Attachment::Body(name) => {
                let Some(index) = table.body_named(name) else {
                    let names: Vec<&str> = table.body.iter().map(|body| &*body.name).collect();
                    return refuse(part, unknown_name("body", name, &names));
                };
                table.body[index].position.values
            }
        };
    }
    if link.from.as_body() == link.to.as_body() {
        return refuse("to", "a link joins a body to another body, or to a fixed point".into());
    }
    let kind = link.kind;
    let keys = [
        ("stiffness", link.stiffness, LinkKind::Spring),
        ("damping", link.damping, LinkKind::Spring),
        ("restitution", link.restitution, LinkKind::Rope),
    ];
    for (name, value, owner) in keys {
        if value.is_some() && kind != owner {
            return refuse(name, format!("a {kind} takes no `{name}`; a {owner} does"));
        }
        require_not_negative(format_args!("{key}.{name}"), value.unwrap_or(0.0))?;
    }
    require_share(format_args!("{key}.restitution"), link.restitution())?;
    let distance = length(difference(places[0], places[1]));
    let wanted = link.length.unwrap_or(distance);
    if kind == LinkKind::Spring {
        require_not_negative(format_args!("{key}.length"), wanted)?;
        if link.stiffness.is_none() {
            return refuse("kind", "a spring needs its `stiffness`".into());
        } else if distance == 0.0 && (wanted > 0.0 || link.damping() > 0.0) {
            return refuse("to", "the spring's ends start together, so it has no direction".into());
        }
        return Ok(());
    }
    require_positive(format_args!("{key}.length"), wanted)?;
    let excess = start_excess(places, wanted);
    if excess > 0.0 || (excess < 0.0 && kind == LinkKind::Rod) {
        let message = format!(
            "the ends of the {kind} start {distance:?} apart, and its `length` is {wanted:?}; \
             move a body, or leave `length` out"
        );
        return refuse("length", message);
    }
    Ok(())
}

/// The keys that only a body on its own may have. `cause` is the key that makes this one more.
#[doc(hidden)]
pub fn refuse_keys_of_a_lone_body(body: &ScenarioTable, law: Law, cause: &str) -> Result<()> {
    let is_held = |index: &usize| {
        body.input[*index].until.is_some() && !body.input[*index].velocity.is_empty()
    };
    let inputs = || 0..body.input.len();
    let (what, key) = if !body.control.is_empty() {
        ("a [[control]]", "control.0".to_owned())
    } else if body.max_fall_speed.is_some() {
        ("`max_fall_speed`", "max_fall_speed".to_owned())
    } else if law == Law::Launch {
        ("the `launch` law", "drag.law".to_owned())
    } else if let Some(index) = inputs().find(|&index| !body.input[index].when.is_empty()) {
        ("an input with `when`", format!("input.{index}.when"))
    } else if let Some(index) = inputs().find(is_held) {
        ("a held velocity", format!("input.{index}.until"))
    } else {
        return Ok(());
    };
    Err(Error::unsupported(format!("{what} is not solved together with {cause}")).at_key(key))
}
