//! The games that are written, the bugs that are put in them, and their logs.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bug {
    None,
    GravityPerFrame,
    GravityWithoutDt,
    RunPerFrame,
    MoveWithoutDt,
    LerpPerFrame,
    DragPerFrame,
    RetainEveryFrame,
    JumpTimesDt,
    JumpOverDt,
    HeldJumpPerFrame,
    GravityTimesDt,
    TypedFactor,
    FactorTimesDt,
    MoveTimesDt,
    WholePosition,
    WholeMove,
    ForceKept,
    LongStep,
    HeavyFall,
    GravityTwice,
    NoDrag,
    BulletDamping,
    FadingDrag,
    FallClamp,
    NoFloor,
    Radius,
    Restitution,
    Threshold,
    Rub,
    LateBounce,
    FrameOff,
    FixedDt,
    FlippedY,
    SwappedAxes,
    Centimetres,
    Offset,
    OtherGravity,
    SingleFloats,
    SpringPerFrame,
    StiffnessPerFrame,
    OtherStiffness,
    OtherAnchor,
    LiftPerFrame,
    SpinDecayPerFrame,
    NoLift,
    LiftBackwards,
    EndlessSpin,
    NoFriction,
    HollowBall,
    // The product has no name for these.
    Wobble,
    Teleport,
    Gust,
    SkippedFrames,
    RandomKicks,
    PulsingGravity,
    RootOfDt,
    HardeningSpring,
    LiftBySpeed,
    ContactIgnoresSpin,
    SquarePegs,
    StillPaddle,
    AlwaysFlipsY,
    BricksStay,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Runs up to speed with `move_toward`, jumps, and stops.
    Runner,
    /// The same with `lerp`.
    Lerper,
    /// Thrown through linear drag.
    Thrown,
    /// Bounces on a floor.
    Bouncer,
    /// Swings on a spring.
    Sprung,
    /// Curves under lift.
    Curving,
    /// Bounces with spin and friction.
    Spinning,
    /// Falls among round pegs.
    Pegs,
    /// Bounces on a rising paddle.
    Paddle,
    /// Breaks bricks in a closed court.
    Breakout,
}

impl Kind {
    pub fn is_character(self) -> bool {
        matches!(self, Self::Runner | Self::Lerper)
    }
}

pub type Frame = (f64, [f64; 2], [f64; 2]);

/// One game, which can be played at any frame rate.
pub trait Playable {
    fn is_uneven(&self) -> bool;
    /// What it is meant to do.
    fn scenario(&self, hz: f64) -> String;
    fn play(&self, hz: f64) -> Vec<Frame>;
}

/// A CSV file, to so many decimals or in full.
pub fn print(frames: &[Frame], decimals: Option<usize>, with_velocity: bool) -> String {
    let number = |value: f64| {
        decimals.map_or(format!(",{value}"), |decimals| format!(",{value:.decimals$}"))
    };
    let mut text = String::from(if with_velocity { "t,x,y,vx,vy\n" } else { "t,x,y\n" });
    for (time, position, velocity) in frames {
        text += &decimals.map_or(time.to_string(), |_| format!("{time:.6}"));
        text.extend(
            position.iter().chain(velocity.iter().filter(|_| with_velocity)).map(|&it| number(it)),
        );
        text.push('\n');
    }
    text
}
