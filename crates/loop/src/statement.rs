//! One line of a game loop, as data. A bug is an edit to one, and a fix is the edited line.

use truearc_message::digits::{brief, brief_share};
use truearc_model::vector::AXIS_NAMES;

use crate::truncation::{Rounding, Truncated};
use crate::when::When;

/// What a statement does with its constant `c`, when it has its right power of dt.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    /// `v += c * dt`
    Accelerate,
    /// `v = c`
    SetVelocity,
    /// `v *= exp(-c * dt)`. With no dt, `c` is the share that a frame takes away.
    Damp,
    /// `v = lerp(v, target, 1 - exp(-c * dt))`. With no dt, `c` is the weight.
    LerpVelocity { target: f64 },
    /// The same of the position. A target that moves has no number.
    LerpPosition { target: Option<f64> },
    /// `v = move_toward(v, target, c * dt)`
    MoveToward { target: f64 },
    /// `v += c * (anchor - p) * dt`
    Spring,
    /// `v += c * cross(spin, v) * dt`
    Lift,
    /// `spin *= exp(-c * dt)`
    DampSpin,
    /// `heading += c * dt`
    Turn,
    /// `p += c * v * dt`
    Move,
    /// `v += c * dt`, which [`Operation::ScaleGravity`] scales and a floor bears.
    Gravity,
    /// `gravity *= c`
    ScaleGravity,
    /// `v += c`, at a press.
    Impulse,
    /// `v *= c`, at a press.
    ScaleVelocity,
    /// `v = c`, at a press and for as long as it lasts.
    Hold,
    /// `v *= c`, at every frame. It stands in place of [`Operation::Damp`].
    Retain,
    /// `damping = c`, for an engine whose number is no rate. It too stands in that place.
    EngineDamping,
    /// `v /= 1 + c * length(v) * dt`
    QuadraticDrag,
    /// `v = move_toward(v, 0, c * dt)`
    Brake,
    /// `v -= c * v * dt`, relative to the spring's anchor.
    DampSpring,
    /// `v = min(v, c)`, or `max` if `c` is negative.
    LimitFall,
    /// `v = min(max(v, -c), c)`
    LimitAxes,
    /// `length(v)` is at most `c`.
    LimitSpeed,
    /// A quantity is made whole.
    Truncate(Truncated, Rounding),
    /// `a += forces`, with no `a = 0` before it.
    KeepForce(Forces),
}

/// Some of the forces on a body.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Forces {
    Thrust,
    /// Gravity too.
    Applied,
    /// Drag and springs too.
    All,
}

impl Operation {
    /// The power of dt with which it does the same at every frame rate.
    pub fn sound_power(self) -> i32 {
        use Operation::*;
        match self {
            SetVelocity | ScaleGravity | Impulse | ScaleVelocity | Hold | Retain => 0,
            EngineDamping | LimitFall | LimitAxes | LimitSpeed | Truncate(..) | KeepForce(_) => 0,
            _ => 1,
        }
    }
}

/// An operation on some axes, with a constant that is multiplied by a power of dt.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statement {
    pub operation: Operation,
    pub axes: [bool; 3],
    /// For each axis.
    pub constant: [f64; 3],
    pub power: i32,
    pub condition: When,
}

impl Statement {
    /// A sound statement on every axis.
    pub fn new(operation: Operation, constant: f64) -> Self {
        Self::per_axis(operation, [constant; 3])
    }

    pub fn per_axis(operation: Operation, constant: [f64; 3]) -> Self {
        let (power, condition) = (operation.sound_power(), When::default());
        Self { operation, axes: [true; 3], constant, power, condition }
    }

    pub fn when(self, condition: When) -> Self {
        Self { condition, ..self }
    }

    pub fn each_axis(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let axes = self.axes;
        (0..3).filter(move |&axis| axes[axis])
    }

    /// The constant with which a sound statement does the same in a frame of `h`. It is zero on the
    /// axes that this one leaves alone.
    pub fn sound_constant(&self, h: f64) -> [f64; 3] {
        let excess = self.power - self.operation.sound_power();
        let scale = if excess == 0 { 1.0 } else { h.powi(excess) };
        [0, 1, 2].map(|axis| if self.axes[axis] { self.constant[axis] * scale } else { 0.0 })
    }

    pub fn on(self, axis: usize) -> Self {
        Self { axes: [0, 1, 2].map(|it| it == axis), ..self }
    }

    /// Whether it can be written once for all its `axes`, as an operation on vectors.
    fn is_one_line(&self, axes: &[usize], present: [bool; 3]) -> bool {
        use Operation::*;
        let is_on_all = axes.len() == present.iter().filter(|&&it| it).count();
        let is_uniform = axes.iter().all(|&axis| self.constant[axis] == self.constant[axes[0]]);
        match self.operation {
            Accelerate | Gravity | Impulse => true,
            SetVelocity | Hold => is_on_all,
            Brake | LimitAxes | LimitFall => false,
            _ => is_on_all && is_uniform,
        }
    }

    /// In the notation that `Language` translates, for a game that has the axes `present`.
    pub fn code(&self, present: [bool; 3]) -> String {
        let axes: Vec<usize> = (0..3).filter(|&axis| present[axis] && self.axes[axis]).collect();
        if axes.len() > 1 && !self.is_one_line(&axes, present) {
            let acting = axes.iter().filter(|&&axis| self.constant[axis] != 0.0);
            return acting.map(|&axis| self.on(axis).code(present)).collect::<Vec<_>>().join("; ");
        }
        let is_line = present.iter().filter(|&&it| it).count() == 1;
        let (p, v, target) = match axes[..] {
            [axis] if is_line => (AXIS_NAMES[axis].into(), "v".into(), "target".into()),
            [axis] => ["p", "v", "target"].map(|it| format!("{it}.{}", AXIS_NAMES[axis])).into(),
            _ => ["p", "v", "target"].map(String::from).into(),
        };
        let constant = self.constant[axes.first().copied().unwrap_or(0)];
        let timed = |factor: String| match self.power {
            ..0 => factor + &" / dt".repeat(self.power.unsigned_abs() as usize),
            _ => factor + &" * dt".repeat(self.power as usize),
        };
        let c = timed(brief(constant));
        let (kept, weight) = match self.power {
            0 => (brief_share(1.0 - constant), brief_share(constant)),
            _ => (format!("exp(-{c})"), format!("1 - exp(-{c})")),
        };
        let added = |to: &str| {
            format!(
                "{to} {}= {}",
                if constant < 0.0 { '-' } else { '+' },
                timed(brief(constant.abs()))
            )
        };
        let vector = || {
            let parts = (0..3).filter(|&axis| present[axis]);
            let parts = parts.map(|axis| brief(self.constant[axis] * f64::from(self.axes[axis])));
            timed(format!("vec({})", parts.collect::<Vec<_>>().join(", ")))
        };
        match self.operation {
            Operation::Accelerate | Operation::Gravity | Operation::Impulse if axes.len() > 1 => {
                format!("v += {}", vector())
            }
            Operation::Accelerate | Operation::Gravity | Operation::Impulse => added(&v),
            Operation::SetVelocity | Operation::Hold if axes.len() > 1 => {
                format!("v = {}", vector())
            }
            Operation::SetVelocity | Operation::Hold => format!("{v} = {c}"),
            Operation::ScaleVelocity | Operation::Retain => format!("{v} *= {c}"),
            Operation::ScaleGravity => format!("gravity_scale = {c}"),
            Operation::EngineDamping => format!("damping = {}", brief_share(constant)),
            Operation::QuadraticDrag | Operation::LimitSpeed => {
                let speed = if is_line { "max(v, -v)" } else { "length(v)" };
                let slowed = if self.operation == Operation::LimitSpeed {
                    format!("if {c} < speed {{ v *= {c} / speed }}")
                } else {
                    format!("v /= 1 + {}", timed(format!("{} * speed", brief(constant))))
                };
                format!("speed = {speed}; {slowed}")
            }
            Operation::Brake => format!("{v} = move_toward({v}, 0.0, {c})"),
            Operation::LimitFall => {
                let bound = if constant < 0.0 { "max" } else { "min" };
                format!("{v} = {bound}({v}, {})", float(constant))
            }
            Operation::LimitAxes => format!("{v} = min(max({v}, -{0}), {0})", float(constant)),
            Operation::Truncate(Truncated::Position | Truncated::Move, _) => {
                format!("{p} = round({p})")
            }
            Operation::Truncate(..) => format!("{v} = round({v})"),
            Operation::KeepForce(_) => format!("acceleration += force; {v} += acceleration * dt"),
            Operation::Damp | Operation::DampSpring => format!("{v} *= {kept}"),
            Operation::LerpVelocity { target } => {
                format!("{v} = lerp({v}, {}, {weight})", float(target))
            }
            Operation::LerpPosition { target: fixed } => {
                format!("{p} = lerp({p}, {}, {weight})", fixed.map_or(target, float))
            }
            Operation::MoveToward { target } => {
                format!("{v} = move_toward({v}, {}, {c})", float(target))
            }
            Operation::Spring => {
                let (anchor, p) = (v.replace('v', "anchor"), v.replace('v', "p"));
                format!("{v} += {}", timed(format!("{} * ({anchor} - {p})", brief(constant))))
            }
            Operation::Lift => {
                format!("v += {}", timed(format!("{} * cross(spin, v)", brief(constant))))
            }
            Operation::DampSpin => format!("spin *= {kept}"),
            Operation::Turn => added("heading"),
            Operation::Move => {
                let (p, scale) = (v.replace('v', "p"), Some(constant).filter(|&it| it != 1.0));
                let scale = scale.map_or(String::new(), |it| format!(" * {}", brief(it)));
                format!("{p} += {}", timed(format!("{v}{scale}")))
            }
        }
    }
}

/// With a decimal point, since a lerp from a float to an integer is an error in Godot 4.
fn float(value: f64) -> String {
    let text = brief(value);
    if text.contains(['.', 'e']) { text } else { text + ".0" }
}
