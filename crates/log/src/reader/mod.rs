//! Reads the logs that people have: tables, console prints and JSON.

// `table` finds columns under a header, and `skeleton` finds them in prints, once `states` has taken
// out the words that vary. `names` says what a column is from its label, and `naming` what it could
// be from its numbers. `time` and `space` say what its clock and its axes could be. `offer` makes a
// `Reading` of each combination, and the caller chooses one.
mod cells;
mod clock;
mod columns;
mod continuity;
mod every_number;
mod fields;
mod find;
mod header;
mod layout;
mod naming;
mod number;
mod offer;
mod options;
mod pace;
mod parse;
mod prints;
mod reading;
mod record;
mod row_words;
mod series;
mod shape;
mod skeleton;
mod slots;
mod source;
mod space;
mod states;
mod table;
mod text;
mod time;
mod time_unit;
mod token;
mod trial;
mod variants;

pub use every_number::every_number;
pub use options::LogOptions;
pub use parse::{Reads, read};
pub use reading::{Choice, Reading, Start, Target};
pub use text::MAX_BYTES;
pub use time_unit::TimeUnit;
