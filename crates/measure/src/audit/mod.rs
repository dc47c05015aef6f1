//! Each bounce of a run against the exact one, and the three ways that collisions go wrong.
//!
//! ```
//! use truearc::audit::{Auditor, Sample};
//! use truearc::{Scenario, Simulation, Wall};
//!
//! let ball = Scenario::builder().position([2.0]).gravity([-10.0]).wall(Wall::new([0.0], [1.0], 1.0));
//! let ball = ball.duration(5.0).build()?;
//! let run = Simulation::new("euler".parse()?).run(&ball)?;
//! let samples: Vec<Sample> = run.flatten().map(|state| Sample::from(&state)).collect();
//! let audit = Auditor::new(&ball, 5.0)?.expect("it has a wall").audit(&samples, 0.0)?;
//! assert!(audit.gained_energy.is_some());
//! # Ok::<(), truearc::Error>(())
//! ```

mod approach;
mod auditor;
mod faults;
mod outcome;
mod pairing;
mod recording;
mod summary;
mod table;

pub use auditor::Auditor;
pub use outcome::{Audit, Bounce, Measures};
pub use recording::Sample;
pub use summary::{AuditSummary, BounceSummary};
