//! How a stored golden file differs from a fresh one: which row, which value.

use crate::{Golden, State};

use crate::render::text::exact;

/// Differing values named for one file; the rest are counted.
const MOST_NAMED: usize = 3;

pub fn in_json(stored: &str, fresh: &Golden, fresh_text: &str) -> Vec<String> {
    let loaded = match Golden::from_json(stored) {
        Ok(loaded) => loaded,
        Err(error) => return vec![error.to_string()],
    };
    let mut found = Vec::new();
    if loaded.scenario() != fresh.scenario() {
        found.push("it was made from another scenario".to_owned());
    }
    let cells = |state: &State| state.values().map(exact).collect::<Vec<String>>();
    found.extend(in_rows(
        "row",
        loaded.samples().iter().map(cells).collect(),
        fresh.samples().iter().map(cells).collect(),
        fresh.scenario().columns(),
    ));
    let events = |golden: &Golden| {
        golden
            .events()
            .iter()
            .map(|event| [cells(&event.state()), vec![event.kind().to_string()]].concat())
            .collect()
    };
    found.extend(in_rows(
        "event",
        events(&loaded),
        events(fresh),
        [fresh.scenario().columns(), vec!["kind".to_owned()]].concat(),
    ));
    or_first_line(found, stored, fresh_text)
}

pub fn in_csv(stored: &str, fresh: &Golden, fresh_text: &str) -> Vec<String> {
    let rows = |text: &str| {
        text.lines().skip(1).map(|line| line.split(',').map(str::to_owned).collect()).collect()
    };
    or_first_line(
        in_rows("row", rows(stored), rows(fresh_text), fresh.scenario().columns()),
        stored,
        fresh_text,
    )
}

/// Rows count from 0, as samples do.
fn in_rows(
    what: &str,
    stored: Vec<Vec<String>>,
    fresh: Vec<Vec<String>>,
    columns: Vec<String>,
) -> Vec<String> {
    let columns = &columns;
    let mut cells = stored.iter().zip(&fresh).enumerate().flat_map(|(row, (stored, fresh))| {
        let differing =
            (0..columns.len()).filter(move |&column| stored.get(column) != fresh.get(column));
        differing.map(move |column| {
            let old = stored.get(column).map_or("nothing", String::as_str);
            format!(
                "{what} {row} (t = {}), {}: stored {old:.40}, computed {}",
                fresh[0], columns[column], fresh[column]
            )
        })
    });
    let mut found: Vec<String> = cells.by_ref().take(MOST_NAMED).collect();
    found.extend(
        Some(cells.count()).filter(|&more| more > 0).map(|more| format!("and {more} more values")),
    );
    if stored.len() != fresh.len() {
        found.push(format!("stored {} {what}s, computed {}", stored.len(), fresh.len()));
    }
    found
}

/// With every value the same, the texts still differ somewhere.
fn or_first_line(found: Vec<String>, stored: &str, fresh: &str) -> Vec<String> {
    if !found.is_empty() {
        return found;
    }
    match stored.lines().zip(fresh.lines()).enumerate().find(|(_, (stored, fresh))| stored != fresh) {
        Some((line, (stored, fresh))) => vec![format!("line {}: stored `{stored:.80}`, computed `{fresh:.80}`", line + 1)],
        None => vec!["the values agree, but the line endings differ (in .gitattributes, mark golden files `-text`)".to_owned()],
    }
}
