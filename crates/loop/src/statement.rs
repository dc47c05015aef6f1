//! One line of a game loop, as data. A bug is an edit to one, and a fix is the edited line.

use truearc_message::digits::{brief, brief_share};
use truearc_model::vector::AXIS_NAMES;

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
}

impl Operation {
    /// The power of dt with which it does the same at every frame rate.
    pub fn sound_power(self) -> i32 {
        i32::from(self != Self::SetVelocity)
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
}

impl Statement {
    /// A sound statement on every axis.
    pub fn new(operation: Operation, constant: f64) -> Self {
        Self { operation, axes: [true; 3], constant: [constant; 3], power: operation.sound_power() }
    }

    pub fn on(self, axis: usize) -> Self {
        Self { axes: [0, 1, 2].map(|it| it == axis), ..self }
    }

    /// In the notation that `Language` translates, for a game that has the axes `present`.
    pub fn code(&self, present: [bool; 3]) -> String {
        let axes: Vec<usize> = (0..3).filter(|&axis| present[axis] && self.axes[axis]).collect();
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
            Operation::Accelerate if axes.len() > 1 => format!("v += {}", vector()),
            Operation::Accelerate => added(&v),
            Operation::SetVelocity if axes.len() > 1 => format!("v = {}", vector()),
            Operation::SetVelocity => format!("{v} = {c}"),
            Operation::Damp => format!("{v} *= {kept}"),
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
