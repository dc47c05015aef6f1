//! Every number that enters the arithmetic, with its units.

use super::control::Control;
use super::drag::{Coefficient, Resistance};
use super::force::{Force, Orientation};
use super::input::Input;
use super::link::{Attachment, Collisions, Link};
use super::obstacle::{BallTable, BoxTable, Obstacle, SegmentTable};
use super::spring::Spring;
use super::table::ScenarioTable;
use super::wall::Wall;
use crate::rule::Rate;

/// The powers of length and of time in a quantity.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dimension {
    pub length: i32,
    pub time: i32,
}

impl Dimension {
    const PURE: Self = Self { length: 0, time: 0 };
    pub const LENGTH: Self = Self { length: 1, time: 0 };
    pub const TIME: Self = Self { length: 0, time: 1 };
    pub const SPEED: Self = Self { length: 1, time: -1 };
    const ACCELERATION: Self = Self { length: 1, time: -2 };
    pub const RATE: Self = Self { length: 0, time: -1 };
}

/// Visits each number but the duration, `hz` and those of a `[[body]]`. Masses are pure numbers. Every table is taken apart whole, so a new key
/// does not compile until it is given its units here.
#[doc(hidden)]
pub fn visit_numbers(
    table: &mut ScenarioTable,
    resistance: &mut Resistance,
    visit: &mut dyn FnMut(&mut f64, Dimension),
) {
    macro_rules! each {
            ($dimension:expr; $($numbers:expr),*) => {{
                $(IntoIterator::into_iter($numbers).for_each(|number| visit(number, $dimension));)*
            }};
        }
    let ScenarioTable {
        description: _,
        tags: _,
        position,
        velocity,
        gravity,
        duration: _,
        hz: _,
        wind,
        radius,
        size,
        rest_speed,
        max_fall_speed,
        mass,
        moments,
        orientation,
        inertia,
        spin,
        angular_drag,
        lift,
        drag,
        spring,
        wall,
        obstacle,
        input,
        control,
        force,
        collision,
        body: _,
        link,
    } = table;
    each!(Dimension::LENGTH; &mut position.values, [radius], size.iter_mut().flat_map(|it| &mut it.values));
    each!(Dimension::SPEED; &mut velocity.values, [rest_speed], max_fall_speed, wind.iter_mut().flat_map(|it| &mut it.values));
    each!(Dimension::ACCELERATION; &mut gravity.values);
    each!(Dimension::RATE; [angular_drag], spin.iter_mut().flat_map(|it| it.numbers()));
    each!(Dimension::PURE; inertia, [lift], mass);
    each!(Dimension { length: 2, time: 0 }; moments.iter_mut().flat_map(|it| it.numbers()));
    match orientation {
        Some(Orientation::Angle(angle)) => each!(Dimension::PURE; [angle]),
        Some(Orientation::Quaternion(parts)) => each!(Dimension::PURE; parts),
        None => {}
    }
    if let Some(Coefficient::BySpeed(rows)) = drag.as_mut().and_then(|it| it.coefficient.as_mut()) {
        for [speed, coefficient] in rows {
            each!(Dimension::SPEED; [speed]);
            each!(Dimension { length: -1, time: 0 }; [coefficient]);
        }
    }
    for Force { at, until, force, point, torque, frame: _ } in force {
        each!(Dimension::TIME; [at], until);
        each!(Dimension::ACCELERATION; force.iter_mut().flat_map(|it| &mut it.values));
        each!(Dimension::LENGTH; point.iter_mut().flat_map(|it| &mut it.values));
        each!(Dimension { length: 2, time: -2 }; torque.iter_mut().flat_map(|it| it.numbers()));
    }
    if let Some(Collisions { restitution, friction }) = collision {
        each!(Dimension::PURE; [restitution, friction]);
    }
    for Link { kind: _, from, to, length, stiffness, damping, restitution } in link {
        for end in [from, to] {
            if let Attachment::Point(point) = &mut end.0 {
                each!(Dimension::LENGTH; &mut point.values);
            }
        }
        each!(Dimension::LENGTH; length);
        each!(Dimension { length: 0, time: -2 }; stiffness);
        each!(Dimension::RATE; damping);
        each!(Dimension::PURE; restitution);
    }

    let Resistance { law: _, rates, coefficient, deceleration } = resistance;
    each!(Dimension { length: -1, time: 0 }; [coefficient]);
    each!(Dimension::ACCELERATION; deceleration);
    for rate in rates {
        let (Rate::Direct { value: rate, times: share }
        | Rate::Kept { share, times: rate }
        | Rate::Lost { share, times: rate }) = rate;
        each!(Dimension::PURE; [share]);
        each!(Dimension::RATE; [rate]);
    }
    if let Some(Spring { anchor, stiffness, damping, velocity }) = spring.as_deref_mut() {
        each!(Dimension::LENGTH; &mut anchor.values);
        each!(Dimension { length: 0, time: -2 }; stiffness.numbers());
        each!(Dimension::RATE; damping.iter_mut().flat_map(|it| it.numbers()));
        each!(Dimension::SPEED; velocity.iter_mut().flat_map(|it| &mut it.values));
    }
    for Wall { point, normal, restitution, friction, rolling_friction } in wall {
        each!(Dimension::LENGTH; &mut point.values);
        each!(Dimension::PURE; &mut normal.values, [restitution, friction, rolling_friction]);
    }
    for Obstacle {
        cuboid,
        ball,
        segment,
        restitution,
        friction,
        rolling_friction,
        velocity,
        breaks: _,
    } in obstacle
    {
        if let Some(BoxTable { min, max }) = cuboid {
            each!(Dimension::LENGTH; &mut min.values, &mut max.values);
        }
        if let Some(BallTable { center, radius, hollow: _ }) = ball {
            each!(Dimension::LENGTH; &mut center.values, [radius]);
        }
        if let Some(SegmentTable { from, to }) = segment {
            each!(Dimension::LENGTH; &mut from.values, &mut to.values);
        }
        each!(Dimension::PURE; [restitution, friction, rolling_friction]);
        each!(Dimension::SPEED; velocity.iter_mut().flat_map(|it| &mut it.values));
    }
    for Input { at, until, when: _, velocity, acceleration, scale, impulse } in input {
        each!(Dimension::TIME; [at], until);
        each!(Dimension::SPEED; velocity.numbers(), impulse.numbers());
        each!(Dimension::ACCELERATION; acceleration.numbers());
        each!(Dimension::PURE; scale.numbers());
    }
    for Control { at, until, when: _, slower_than, gravity_scale, toward, acceleration, rate } in
        control
    {
        each!(Dimension::TIME; [at], until);
        each!(Dimension::SPEED; slower_than, toward.numbers());
        each!(Dimension::PURE; gravity_scale);
        each!(Dimension::ACCELERATION; acceleration);
        each!(Dimension::RATE; rate);
    }
}
