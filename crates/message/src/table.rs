//! A table that prints in a terminal.

use std::fmt;

use comfy_table::{ContentArrangement, presets};

/// Terminal output fits this many columns.
pub const WIDTH: u16 = 100;

/// Rows of text under a header. Its `Display` fits 100 columns.
#[derive(Clone, Debug)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with no rows yet.
    pub fn new(header: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { header: header.into_iter().map(|cell| cell.to_string()).collect(), rows: Vec::new() }
    }

    /// Adds a row.
    pub fn push(&mut self, row: impl IntoIterator<Item = String>) {
        self.rows.push(row.into_iter().collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table
            .load_style(presets::NOTHING)
            .set_content_arrangement(ContentArrangement::Dynamic)
            .set_width(WIDTH);
        table.set_header(&self.header).add_rows(&self.rows);
        formatter.write_str(&table.trim_fmt())
    }
}
