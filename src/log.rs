//! Reads the logs that people have: tables, console prints and JSON. Needs the feature `study`.
//!
//! ```
//! use truearc::log::{Log, LogOptions};
//!
//! let text = "Loading...\n0.0 (0, 10)\n0.5 (6, 12.8)\n1.0 (12, 13.1)\n";
//! let log = Log::read(text, &LogOptions::default())?;
//! assert_eq!(log.states().last().unwrap().position(), [12.0, 13.1]);
//! # Ok::<(), truearc::Error>(())
//! ```

pub use truearc_log::{Log, LogOptions, TimeUnit};
pub use truearc_message::note::{Note, Suggestion};
pub use truearc_message::setting::Setting;
