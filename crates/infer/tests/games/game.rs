//! What a test game is: a movement loop, a script of keys and two frame rates.

/// The keys that are down in this frame, then those that were down in the last.
#[derive(Default)]
pub struct Keys(pub(super) Vec<&'static str>, pub(super) Vec<&'static str>);

impl Keys {
    /// Whether `key` is held.
    pub fn down(&self, key: &str) -> bool {
        self.0.contains(&key)
    }

    /// Whether `key` went down this frame.
    pub fn pressed(&self, key: &str) -> bool {
        self.down(key) && !self.1.contains(&key)
    }

    /// Whether `key` came up this frame.
    pub fn released(&self, key: &str) -> bool {
        !self.down(key) && self.1.contains(&key)
    }

    /// -1, 0 or 1, from a pair of opposed keys.
    pub fn axis(&self, negative: &str, positive: &str) -> f64 {
        f64::from(self.down(positive)) - f64::from(self.down(negative))
    }
}

/// One frame: takes dt in seconds and the keys, and gives the 2 or 3 coordinates printed after it.
pub type Update = Box<dyn FnMut(f64, &Keys) -> Vec<f64>>;

/// How the game prints its position when a person plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Console {
    /// `t,x,y` in full digits.
    Csv,
    /// `game.js:42 328.8 242 288`, in milliseconds since the page loaded.
    Browser,
    /// Tab-separated, with 14 digits.
    Love,
    /// `257 400 300` or `257 [400, 300]`, in whole milliseconds.
    Pygame,
    /// `0.006944 (100, 499.99823)`, in single precision, under a banner.
    Godot,
    /// `0.00703539 (0.00, 3.00, -10.00)`, with a stack trace after each row.
    Unity,
}

/// A game, and the truth about it.
#[derive(Clone, Copy)]
pub struct Game {
    /// A unique name that can name a folder.
    pub name: &'static str,
    /// Its one frame-rate bug, or `None` if it is sound.
    pub cause: Option<&'static str>,
    /// How it prints.
    pub console: Console,
    /// The frame rates to compare, in hertz.
    pub rates: [f64; 2],
    /// How long the script lasts.
    pub seconds: f64,
    /// The script: a key, when it goes down and when it comes up.
    pub keys: &'static [(&'static str, f64, f64)],
    /// Starts a new game.
    pub start: fn() -> Update,
}

/// The point a fraction `t` of the way from `a` to `b`, not clamped.
pub fn lerp(a: f64, b: f64, t: f64) -> f64 {
    a + (b - a) * t
}

/// `from`, moved toward `to` by at most `step`.
pub fn move_toward(from: f64, to: f64, step: f64) -> f64 {
    if (to - from).abs() <= step { to } else { from + step.copysign(to - from) }
}
