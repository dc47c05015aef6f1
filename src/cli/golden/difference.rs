//! How a stored golden file's values differ from fresh ones: which row, which value. Its format,
//! wording, line endings and way of writing a number do not count.

use truearc_message::text::exact;

use crate::{Event, Golden, Scenario, State};

/// Differing values named for one file; the rest are counted.
const MOST_NAMED: usize = 3;

fn cells(row: &[State]) -> Vec<String> {
    State::row(row).map(exact).collect()
}

/// What follows an event's own values.
const EVENT_COLUMNS: [&str; 6] = ["kind", "wall", "obstacle", "link", "body", "other"];

/// With its state's values padded to `width`, since one body may have more than another.
fn event_cells(event: &Event, width: usize) -> Vec<String> {
    let index = |surface: Option<usize>| surface.map_or("none".to_owned(), |it| it.to_string());
    let other =
        event.other().map(|(name, state)| format!("{name} {}", cells(&[state])[1..].join(" ")));
    let mut all = cells(&[event.state()]);
    all.resize(width, String::new());
    all.extend([
        event.kind().to_string(),
        index(event.wall()),
        index(event.obstacle()),
        index(event.link()),
    ]);
    all.extend([event.body().unwrap_or_default().to_owned(), other.unwrap_or_default()]);
    all
}

pub fn in_json(stored: &str, fresh: &Golden) -> Vec<String> {
    let loaded = match Golden::from_json(stored) {
        Ok(loaded) => loaded,
        Err(error) => return vec![error.to_string()],
    };
    let mut found = Vec::new();
    if loaded.scenario() != fresh.scenario() {
        found.push("it was made from another scenario".to_owned());
    }
    let [rows, fresh_rows] = [&loaded, fresh].map(|it| it.rows().map(cells).collect());
    found.extend(in_rows("row", rows, fresh_rows, &fresh.scenario().columns()));
    let each = fresh.scenario().bodies().iter().map(Scenario::columns);
    let mut columns = each.max_by_key(Vec::len).unwrap_or_default();
    let [events, fresh_events] = [&loaded, fresh]
        .map(|it| it.events().iter().map(|event| event_cells(event, columns.len())).collect());
    columns.extend(EVENT_COLUMNS.map(str::to_owned));
    found.extend(in_rows("event", events, fresh_events, &columns));
    found
}

pub fn in_csv(stored: &str, fresh: &Golden) -> Vec<String> {
    let cell = |text: &str| text.trim().parse().map_or(text.trim().to_owned(), exact);
    let lines = stored.trim_start_matches('\u{feff}').trim_end().lines();
    let mut rows = lines.map(|line| line.split(',').map(cell).collect::<Vec<_>>());
    let (header, columns) = (rows.next().unwrap_or_default(), fresh.scenario().columns());
    if header != columns {
        return vec![format!(
            "the header is `{:.80}`, not `{}`",
            header.join(","),
            columns.join(",")
        )];
    }
    let rows: Vec<_> = rows.collect();
    if let Some(row) = rows.iter().position(|cells| cells.len() > columns.len()) {
        return vec![format!("row {row} has more than {} values", columns.len())];
    }
    in_rows("row", rows, fresh.rows().map(cells).collect(), &columns)
}

/// Rows count from 0, as samples do.
fn in_rows(
    what: &str,
    stored: Vec<Vec<String>>,
    fresh: Vec<Vec<String>>,
    columns: &[String],
) -> Vec<String> {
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
