//! Reads the logs that people have: tables, console prints and JSON.

// `table` finds columns under a header, and `skeleton` finds them in prints, once `states` has taken
// out the words that vary. `names` says what a column is from its label, and `behaviour` from its
// numbers. `layout` picks the body's motion, and `time`, `start` and `space` put that in the
// scenario's terms.
mod behaviour;
mod cells;
mod clock;
mod columns;
mod continuity;
mod counter;
mod fields;
mod find;
mod header;
mod layout;
mod names;
mod number;
mod options;
mod parse;
mod prints;
mod record;
mod row_words;
mod series;
mod shape;
mod skeleton;
mod slots;
mod space;
mod start;
mod states;
mod table;
mod text;
mod time;
mod time_unit;
mod token;
mod variants;

pub use options::LogOptions;
pub use text::MAX_BYTES;
pub use time_unit::TimeUnit;
