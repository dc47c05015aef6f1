//! What a player feels: the height of a jump, the range, the terminal speed, the length of a glide.

mod controller;
mod measured;
mod parts;

pub(super) use controller::Landmarks;
pub(super) use measured::terminal_airspeed;
pub(crate) use measured::terminal_speed;
pub use parts::Feel;
