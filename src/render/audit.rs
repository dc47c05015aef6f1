//! An audit's bounces as a table.

use super::table::Table;
use super::text::optional;
use crate::audit::{Audit, Bounce};

const MOST_TABLE_ROWS: usize = 12;

impl Audit {
    /// The first bounces, one a row.
    pub fn table(&self) -> Table {
        let mut table =
            Table::new(["bounce", "wall", "time", "exact", "apex", "exact", "energy", "exact"]);
        for (index, Bounce { wall, exact, observed }) in
            self.bounces.iter().take(MOST_TABLE_ROWS).enumerate()
        {
            let values = [
                observed.time,
                exact.time,
                observed.apex,
                exact.apex,
                observed.energy,
                exact.energy,
            ];
            table.push(
                [(index + 1).to_string(), (wall + 1).to_string()]
                    .into_iter()
                    .chain(values.map(|value| optional(value, 5))),
            );
        }
        table
    }
}
