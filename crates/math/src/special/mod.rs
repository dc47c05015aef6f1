//! The exponential integrals and their kin, correctly rounded.
//!
//! Each function returns the `f64` nearest to the exact value, for every `f64` argument and with the
//! same bits on every platform. That includes subnormal arguments and results, and overflow. NaN
//! gives NaN. The claim rests on written error bounds and on tests against Arb and MPFR, not on a
//! formal proof.
//!
//! ```
//! use truearc::special::{Function, phi1};
//!
//! // The distance covered in time t from speed v under linear drag k, even where k is 0.
//! let distance = |v: f64, k: f64, t: f64| v * t * phi1(-k * t);
//! assert_eq!(distance(3.0, 0.0, 2.0), 6.0);
//!
//! let mut values = [0.0, 1.0];
//! Function::Phi1.eval_slice(&mut values);
//! assert_eq!(values, [1.0, 1.7182818284590453]);
//! ```

mod function;
mod rounded;

pub use function::{Function, e1, e1_scaled, ei, ei_scaled, ein, phi1, phi2};
