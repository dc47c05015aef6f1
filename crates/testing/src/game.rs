//! Hand-written game loops that share no code with the product, and their logs.

pub const GRAVITY: [f64; 2] = [0.0, -9.81];

/// The throw that `play` starts from, without its drag.
pub const THROW: &str =
    "position = [0, 10]\nvelocity = [12, 8]\ngravity = [0, -9.81]\nduration = 4\nhz = 60\n";

pub fn throw_with(law: &str, constant: &str) -> String {
    format!("{THROW}[drag]\nlaw = \"{law}\"\n{constant}\n")
}

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub n: usize,
    pub t: f64,
    pub p: [f64; 2],
    pub v: [f64; 2],
}

/// Runs `step(position, velocity, dt)` for `seconds`, and records the start and every frame.
pub fn play(
    hz: f64,
    seconds: f64,
    mut step: impl FnMut(&mut [f64; 2], &mut [f64; 2], f64),
) -> Vec<Frame> {
    let (mut p, mut v) = ([0.0, 10.0], [12.0, 8.0]);
    let frame = |n| {
        if n > 0 {
            step(&mut p, &mut v, 1.0 / hz);
        }
        Frame { n, t: n as f64 / hz, p, v }
    };
    (0..=(seconds * hz).round() as usize).map(frame).collect()
}

/// As `play` for four seconds, with `step(position, velocity, gravity, dt)` run on each axis.
pub fn play_axes(hz: f64, step: impl Fn(&mut f64, &mut f64, f64, f64)) -> Vec<Frame> {
    play(hz, 4.0, |p, v, dt| {
        (0..2).for_each(|axis| step(&mut p[axis], &mut v[axis], GRAVITY[axis], dt))
    })
}

/// The textbook solution of `v' = g - rate v` for the throw.
pub fn exact(rate: f64, t: f64) -> ([f64; 2], [f64; 2]) {
    let terminal = GRAVITY.map(|g| g / rate);
    let excess = [12.0 - terminal[0], 8.0 - terminal[1]];
    let position =
        [0, 1].map(|i| [0.0, 10.0][i] + terminal[i] * t - excess[i] * (-rate * t).exp_m1() / rate);
    (position, [0, 1].map(|i| terminal[i] + excess[i] * (-rate * t).exp()))
}

pub fn print(header: &str, frames: &[Frame], row: impl Fn(&Frame) -> String) -> String {
    let rows = frames.iter().map(|frame| row(frame) + "\n");
    std::iter::once(format!("{header}\n")).chain(rows).collect()
}

pub fn csv(frames: &[Frame]) -> String {
    print("t,x,y,vx,vy", frames, |Frame { t, p, v, .. }| {
        format!("{t},{},{},{},{}", p[0], p[1], v[0], v[1])
    })
}

pub fn rounded_positions(frames: &[Frame], decimals: usize) -> String {
    print("t,x,y", frames, |Frame { t, p, .. }| {
        format!("{t:.4},{:.decimals$},{:.decimals$}", p[0], p[1])
    })
}

/// Fills in `$t`, `$x` and the like, to six decimals.
pub fn fill(template: &str, Frame { n, t, p, v }: &Frame) -> String {
    let decimals = [
        ("$t", *t),
        ("$ms", t * 1e3),
        ("$late", t + 734.21),
        ("$epoch", t + 1.79e9),
        ("$x", p[0]),
        ("$y", p[1]),
        ("$u", v[0]),
        ("$v", v[1]),
        ("$X", p[0] * 100.0),
        ("$Y", p[1] * 100.0),
    ];
    let clock = format!("{:06.3}", t + 7.0);
    let text = template
        .replace("$n", &n.to_string())
        .replace("$N", &(n + 5021).to_string())
        .replace("$clock", &clock)
        .replace("$whole_ms", &format!("{:.0}", t * 1e3));
    decimals.iter().fold(text, |text, (name, value)| text.replace(name, &format!("{value:.6}")))
}
