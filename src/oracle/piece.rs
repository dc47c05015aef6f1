//! One stretch of a solved trajectory, and its values rounded to `f64`.

use crate::law::{Motion, Panel};
use crate::num::cpu::fastest;
use crate::num::dd::{Dd, power_of_two};
use crate::num::real::Real;
use crate::num::wide::Wide;
use crate::special::lanes::{LANES, Lanes, horner_lanes};
use crate::special::{DecayIntegrals, Kernels};
use crate::state::State;

/// On each axis, how far earlier events may have moved the position and the velocity.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Noise {
    pub(super) position: [f64; 3],
    pub(super) velocity: [f64; 3],
}

#[derive(Clone, Debug)]
pub(super) struct Piece<A> {
    pub(super) start: Real<A>,
    pub(super) axes: [Motion<A>; 3],
    pub(super) noise: Noise,
}

/// The index of the piece in force at `time`: at a boundary, the one after it.
pub(super) fn index_at<A: Kernels>(pieces: &[Piece<A>], time: f64) -> usize {
    pieces.partition_point(|piece| piece.start <= time).saturating_sub(1)
}

/// An arithmetic whose results are given out as `f64`.
pub(super) trait Sampled: Kernels {
    /// Sets one axis of each state, from its time.
    fn fill_panel(panel: &Panel<Self>, start: &Real<Self>, axis: usize, states: &mut [State]);
}

impl Sampled for Dd {
    #[inline(always)]
    fn fill_panel(panel: &Panel<Self>, start: &Real<Self>, axis: usize, states: &mut [State]) {
        if states.len() == 1 {
            return fill_lanes::<1>(panel, start.0, axis, states);
        }
        for chunk in states.chunks_mut(LANES) {
            fill_lanes::<LANES>(panel, start.0, axis, chunk);
        }
    }
}

#[inline(always)]
fn fill_lanes<const N: usize>(panel: &Panel<Dd>, start: Dd, axis: usize, states: &mut [State]) {
    let mut x = Lanes { hi: [0.0; N], lo: [0.0; N] };
    for (lane, state) in states.iter().enumerate() {
        Dd { hi: x.hi[lane], lo: x.lo[lane] } =
            (-start + state.time).scaled(power_of_two(-panel.exponent));
    }
    let position = horner_lanes(&panel.position.0, Dd::ROUGH_FROM + 1, &x);
    let velocity = horner_lanes(&panel.velocity.0, Dd::ROUGH_FROM, &x);
    for (lane, state) in states.iter_mut().enumerate() {
        state.position[axis] = position.hi[lane] + position.lo[lane] + 0.0;
        state.velocity[axis] = velocity.hi[lane] + velocity.lo[lane] + 0.0;
    }
}

impl Sampled for Wide {
    fn fill_panel(panel: &Panel<Self>, start: &Real<Self>, axis: usize, states: &mut [State]) {
        for state in states {
            let x = (-start + state.time).shifted(-panel.exponent);
            state.position[axis] = panel.position.at(&x).rounded();
            state.velocity[axis] = panel.velocity.at(&x).rounded();
        }
    }
}

impl<A: Sampled> Piece<A> {
    /// Sets each state's position and velocity from its time, which must lie in this piece.
    pub(super) fn fill(&self, states: &mut [State]) {
        let dimensions = states.first().map_or(0, |state| state.dimensions);
        fastest(
            #[inline(always)]
            || {
                let mut has_closed_forms = false;
                for (axis, motion) in self.axes[..dimensions].iter().enumerate() {
                    match motion {
                        Motion::Panel(panel) => A::fill_panel(panel, &self.start, axis, states),
                        _ => has_closed_forms = true,
                    }
                }
                if has_closed_forms {
                    for state in states {
                        self.fill_closed_forms(state);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn fill_closed_forms(&self, state: &mut State) {
        let mut instant = Instant::new(&self.start, -&self.start + state.time);
        for (axis, motion) in self.axes[..state.dimensions].iter().enumerate() {
            instant.fill(state, axis, motion, &self.noise);
        }
    }
}

/// One time within a piece, at which closed forms are evaluated axis by axis.
pub(super) struct Instant<'a, A> {
    start: &'a Real<A>,
    elapsed: Real<A>,
    /// The last rate met, and its exponentials: axes usually share them.
    decay: Option<(Real<A>, DecayIntegrals<A>)>,
}

impl<'a, A: Kernels> Instant<'a, A> {
    #[inline(always)]
    pub(super) fn new(start: &'a Real<A>, elapsed: Real<A>) -> Self {
        Self { start, elapsed, decay: None }
    }

    /// Sets one axis of the state, unless its motion is a panel.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        state: &mut State,
        axis: usize,
        motion: &Motion<A>,
        noise: &Noise,
    ) {
        let Some(linear) = motion.exponential() else {
            if let Motion::Parabola(parabola) = motion {
                let noise = (noise.position[axis], noise.velocity[axis]);
                (state.position[axis], state.velocity[axis]) =
                    parabola.rounded_at(self.start, &self.elapsed, noise);
            }
            return;
        };
        let integrals = match self.decay.take() {
            Some((rate, integrals)) if rate == linear.rate => integrals,
            _ => linear.integrals(&self.elapsed),
        };
        let (mut position, mut velocity) = linear.at(&integrals);
        if let Motion::Launch(parts) = motion {
            let fall = parts.1.at(&self.elapsed);
            (position, velocity) = (position + fall.0, velocity + fall.1);
        }
        state.position[axis] = position.rounded();
        state.velocity[axis] =
            velocity.rounded_within(&linear.velocity_noise(&integrals, state.time));
        self.decay = Some((linear.rate.clone(), integrals));
    }
}
