//! Reasons to refuse a wall or an obstacle, or a start inside one.

use truearc_message::error::{Error, Result};

use super::require::{
    refuse_under_launch, require, require_at_most, require_not_negative, require_positive,
    require_vector,
};
use crate::geometry::Shape;
use crate::scenario::drag::Law;
use crate::scenario::obstacle::Obstacle;
use crate::scenario::surface::Surface;
use crate::scenario::table::ScenarioTable;
use crate::vector::add_scaled;

const MOST_WALLS: usize = 64;
const MOST_OBSTACLES: usize = 50_000;

pub(super) fn validate(table: &ScenarioTable, law: Law) -> Result<()> {
    require_at_most(MOST_WALLS, table.wall.len(), "wall")?;
    require_at_most(MOST_OBSTACLES, table.obstacle.len(), "obstacle")?;
    for (index, wall) in table.wall.iter().enumerate() {
        refuse_under_launch(law, "walls", "wall.0")?;
        require_vector(format_args!("wall.{index}.point"), &wall.point, table.position.len)?;
        require_vector(format_args!("wall.{index}.normal"), &wall.normal, table.position.len)?;
        if wall.normal.values == [0.0; 3] {
            let error = Error::invalid("a wall's `normal` must not be zero");
            return Err(error.at_key(format_args!("wall.{index}.normal")));
        }
        validate_surface(table, &wall.into(), "wall", index)?;
    }
    for (index, obstacle) in table.obstacle.iter().enumerate() {
        refuse_under_launch(law, "obstacles", "obstacle.0")?;
        validate_shape(table, obstacle, index)?;
        validate_surface(table, &obstacle.into(), "obstacle", index)?;
    }
    Ok(())
}

fn validate_shape(table: &ScenarioTable, obstacle: &Obstacle, index: usize) -> Result<()> {
    let (dimensions, at) =
        (table.position.len, |error: Error| error.at_key(format_args!("obstacle.{index}")));
    if obstacle.shapes().count() != 1 {
        return Err(at(Error::invalid("an obstacle needs one of `box`, `ball` and `segment`")));
    }
    let vectors = [
        ("box.min", obstacle.cuboid.map(|cuboid| cuboid.min)),
        ("box.max", obstacle.cuboid.map(|cuboid| cuboid.max)),
        ("ball.center", obstacle.ball.map(|ball| ball.center)),
        ("segment.from", obstacle.segment.map(|segment| segment.from)),
        ("segment.to", obstacle.segment.map(|segment| segment.to)),
        ("velocity", obstacle.velocity),
    ];
    for (name, vector) in vectors.into_iter().filter_map(|(name, vector)| Some((name, vector?))) {
        require_vector(format_args!("obstacle.{index}.{name}"), &vector, dimensions)?;
    }
    let refusal = match Surface::from(obstacle).shape {
        Shape::Box { min, max } if (0..dimensions).any(|axis| min[axis] >= max[axis]) => {
            Error::invalid("a box's `max` must be more than its `min` on every axis")
        }
        Shape::Box { .. } | Shape::Plane { .. } => return Ok(()),
        Shape::Ball { .. } if table.size.is_some() && table.moments.is_none() => {
            Error::unsupported(
                "a body with a `size` cannot meet a ball; give it a `radius` in place of that",
            )
        }
        Shape::Ball { radius, hollow, .. } => {
            let key = format_args!("obstacle.{index}.ball.radius");
            require_positive(key, radius)?;
            let wanted = "more than the body's own, in a hollow ball";
            return require(key, radius, !hollow || radius > table.radius, wanted);
        }
        Shape::Segment { from, to } if from == to => {
            Error::invalid("a segment's `from` and `to` must differ")
        }
        Shape::Segment { .. } if dimensions == 1 => {
            Error::unsupported("a segment in 1D has no sides; use a `box`")
        }
        Shape::Segment { .. } if dimensions == 3 && table.radius == 0.0 && table.size.is_none() => {
            Error::unsupported(
                "a point cannot hit a segment in 3D; give the body a `radius` or a `size`",
            )
        }
        Shape::Segment { .. } => return Ok(()),
    };
    Err(at(refusal))
}

fn validate_surface(
    table: &ScenarioTable,
    surface: &Surface,
    kind: &str,
    index: usize,
) -> Result<()> {
    let is_share = (0.0..=1.0).contains(&surface.restitution);
    require(
        format_args!("{kind}.{index}.restitution"),
        surface.restitution,
        is_share,
        "from 0 to 1",
    )?;
    require_not_negative(format_args!("{kind}.{index}.friction"), surface.friction)?;
    let rolling = surface.rolling_friction;
    require_not_negative(format_args!("{kind}.{index}.rolling_friction"), rolling)?;
    if rolling > 0.0 && surface.friction == 0.0 {
        let message = "`rolling_friction` acts only while a ball grips, so it needs `friction` too";
        return Err(
            Error::unsupported(message).at_key(format_args!("{kind}.{index}.rolling_friction"))
        );
    }
    // A box that turns is not upright, and is refused when a corner touches.
    if table.size.is_some() && table.moments.is_some() {
        return Ok(());
    }
    let found = surface.separation(table.position.values, 0.0, &table.extent());
    if found.gap >= -found.rounding {
        return Ok(());
    }
    let place = match surface.shape {
        Shape::Plane { .. } => "behind",
        Shape::Ball { hollow: true, .. } => "outside the hollow of",
        _ => "inside",
    };
    let touching = add_scaled(table.position.values, -found.gap, found.normal).map(|x| x + 0.0);
    let message = format!(
        "the body starts {place} {kind} {} by {:?}; to start it touching, type position = {:?}",
        index + 1,
        -found.gap,
        &touching[..table.position.len]
    );
    Err(Error::invalid(message).at_key(format_args!("{kind}.{index}")))
}
