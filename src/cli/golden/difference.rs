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
    let [rows, fresh_rows] = [&loaded, fresh].map(|it| it.rows().map(cells));
    found.extend(in_rows("row", rows, fresh_rows, &fresh.scenario().columns()));
    let each = fresh.scenario().bodies().iter().map(Scenario::columns);
    let mut columns = each.max_by_key(Vec::len).unwrap_or_default();
    let width = columns.len();
    let [events, fresh_events] =
        [&loaded, fresh].map(|it| it.events().iter().map(|event| event_cells(event, width)));
    columns.extend(EVENT_COLUMNS.map(str::to_owned));
    found.extend(in_rows("event", events, fresh_events, &columns));
    found
}

/// Source code is not parsed, so there only line endings do not count.
pub fn in_source(stored: &str, fresh: &str) -> Vec<String> {
    let stored = stored.trim_start_matches('\u{feff}');
    let same = stored.lines().zip(fresh.lines()).take_while(|(a, b)| a == b).count();
    let differs = same < stored.lines().count().max(fresh.lines().count());
    Vec::from_iter(differs.then(|| format!("it differs from line {}", same + 1)))
}

pub fn in_csv(stored: &str, fresh: &Golden) -> Vec<String> {
    let cell = |text: &str| text.trim().parse().map_or(text.trim().to_owned(), exact);
    let lines = stored.trim_start_matches('\u{feff}').trim_end().lines();
    let mut rows = lines.clone().map(|line| line.split(',').map(cell).collect::<Vec<_>>());
    let (header, columns) = (rows.next().unwrap_or_default(), fresh.scenario().columns());
    if header != columns {
        return vec![format!(
            "the header is `{:.80}`, not `{}`",
            header.join(","),
            columns.join(",")
        )];
    }
    if let Some(row) = lines.skip(1).position(|line| line.split(',').count() > columns.len()) {
        return vec![format!("row {row} has more than {} values", columns.len())];
    }
    in_rows("row", rows, fresh.rows().map(cells), &columns)
}

/// Rows count from 0, as samples do. Only one of each is held at a time.
fn in_rows(
    what: &str,
    stored: impl Iterator<Item = Vec<String>>,
    mut fresh: impl ExactSizeIterator<Item = Vec<String>>,
    columns: &[String],
) -> Vec<String> {
    let (mut found, mut differing, mut rows, fresh_rows) = (Vec::new(), 0, 0, fresh.len());
    for (row, stored) in stored.enumerate() {
        rows += 1;
        let Some(fresh) = fresh.next() else { continue };
        for column in (0..columns.len()).filter(|&at| stored.get(at) != fresh.get(at)) {
            differing += 1;
            if differing <= MOST_NAMED {
                let old = stored.get(column).map_or("nothing", String::as_str);
                let (time, name, new) = (&fresh[0], &columns[column], &fresh[column]);
                found.push(format!(
                    "{what} {row} (t = {time}), {name}: stored {old:.40}, computed {new}"
                ));
            }
        }
    }
    if differing > MOST_NAMED {
        found.push(format!("and {} more values", differing - MOST_NAMED));
    }
    if rows != fresh_rows {
        found.push(format!("stored {rows} {what}s, computed {fresh_rows}"));
    }
    found
}
