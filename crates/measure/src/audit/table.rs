//! An audit's bounces as a table.

use truearc_message::table::Table;
use truearc_message::text::optional;

use super::outcome::{Audit, Bounce};

const MOST_TABLE_ROWS: usize = 12;

impl Audit {
    /// The first bounces, one a row.
    #[doc(hidden)]
    pub fn table(&self) -> Table {
        let mut table =
            Table::new(["bounce", "on", "time", "exact", "apex", "exact", "energy", "exact"]);
        for (index, Bounce { wall, obstacle, exact, observed, .. }) in
            self.bounces.iter().take(MOST_TABLE_ROWS).enumerate()
        {
            // People count from 1, and `events` gives the index.
            let (kind, place) =
                wall.map_or(("obstacle", obstacle.unwrap_or(0)), |wall| ("wall", wall));
            let surface = format!("{kind} {} (index {place})", place + 1);
            let values = [
                observed.time,
                exact.time,
                observed.apex,
                exact.apex,
                observed.energy,
                exact.energy,
            ];
            table.push(
                [(index + 1).to_string(), surface]
                    .into_iter()
                    .chain(values.map(|value| optional(value, 5))),
            );
        }
        table
    }
}
