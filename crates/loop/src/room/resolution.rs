//! The ways that hand-written loops resolve a contact, beyond those that `simulate` offers.

use truearc_model::vector::{add_scaled, difference, dot};

use crate::collision::Collision;
use crate::step::Body;

/// What a frame does when its move would end inside a surface.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resolution {
    Named(Collision),
    /// Is put back on the surface, and keeps the slide that friction would have taken back.
    Push,
    /// Comes out by its depth times the restitution, which is exact on a straight path.
    Sweep,
    /// Comes out as far as it went in.
    Mirror,
    /// Turns and stays inside.
    Flip,
    /// Turns where it was, and then makes the whole move.
    Ahead,
    /// Turns, and takes back the move across the surface.
    Back,
    /// Turns, and takes back the whole move.
    Undo,
    /// Looks for contacts at the start of the next frame.
    NextFrame,
    /// Is put back on the surface, and takes its velocity from its move, as in position-based dynamics.
    Project,
}

/// The hardest of a frame's contacts.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub solid: usize,
    pub normal: [f64; 3],
    /// The speeds across the surface, relative to it.
    pub inward: f64,
    pub outward: f64,
}

impl Resolution {
    /// The commonest first.
    pub const ALL: [Self; 13] = [
        Self::Named(Collision::Reflect),
        Self::Named(Collision::TimeOfImpact),
        Self::Sweep,
        Self::Mirror,
        Self::Flip,
        Self::Ahead,
        Self::Back,
        Self::Undo,
        Self::NextFrame,
        Self::Named(Collision::StopShort),
        Self::Named(Collision::LeastOverlap),
        Self::Push,
        Self::Project,
    ];

    /// How it finds a contact.
    pub(super) fn collision(self) -> Collision {
        if let Self::Named(own) = self { own } else { Collision::Reflect }
    }

    /// What it does in place of bouncing at the time of impact.
    pub fn lateness(self) -> Option<&'static str> {
        Some(match self {
            Self::Named(Collision::TimeOfImpact | Collision::StopShort) | Self::Sweep => {
                return None;
            }
            Self::Named(_) | Self::Push | Self::Project => {
                "it takes the whole step, is put back on the surface and turned there"
            }
            Self::Mirror => "it takes the whole step and is mirrored in the surface",
            Self::Flip => "it takes the whole step and is turned inside the surface",
            Self::Ahead => {
                "the whole frame's gravity is added, and it is turned short of the surface"
            }
            Self::Back | Self::Undo => {
                "a step that ends inside the surface is taken back, and it is turned"
            }
            Self::NextFrame => "it is turned only at the start of the next frame",
        })
    }

    /// The end of a frame of `h` from `start`, which would be at `free` with nothing in the way, and
    /// which [`Collision::Reflect`] ends as `reflected`.
    pub(super) fn amend(
        self,
        Impact { normal, inward, outward, .. }: Impact,
        [start, free]: [[f64; 3]; 2],
        reflected: Body,
        h: f64,
    ) -> Body {
        let end = reflected.position;
        let push = difference(end, free);
        let position = match self {
            Self::Flip => free,
            Self::Push => add_scaled(free, dot(normal, push), normal),
            Self::Project if outward <= inward * f64::from(f32::EPSILON) => {
                return Body { velocity: difference(end, start).map(|it| it / h), ..reflected };
            }
            _ if outward <= 0.0 || inward <= 0.0 => end,
            Self::Sweep => add_scaled(end, outward / inward, push),
            Self::Mirror => add_scaled(end, 1.0, push),
            Self::Ahead => add_scaled(start, h, reflected.velocity),
            Self::Back => add_scaled(end, dot(normal, difference(start, end)), normal),
            Self::Undo => start,
            Self::Named(_) | Self::NextFrame | Self::Project => end,
        };
        Body { position, ..reflected }
    }
}
