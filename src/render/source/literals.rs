//! What the languages share: names, numbers, and a scenario as a flat list of keys.

use serde_json::Value;
use truearc_message::text::exact;

use crate::{Event, Scenario};

/// The first line of every such file, by which it is known from a user's own.
pub const BANNER: &str = "// Written by `truearc golden`. Do not edit.";

/// What may follow `golden_` in a name. Some ASCII marks give the same.
pub fn identifier(name: &str) -> String {
    let part = |it: char| match it {
        _ if it.is_ascii_alphanumeric() => it.to_string(),
        _ if it.is_ascii() => "_".to_owned(),
        _ => format!("u{:04X}", u32::from(it)),
    };
    name.chars().map(part).collect()
}

/// Whether a character means itself in a string. `?` would start a trigraph in C.
pub fn is_plain(character: char) -> bool {
    matches!(character, ' '..='~') && !matches!(character, '"' | '\\' | '?')
}

/// The shortest digits may lie next to a tie between two doubles, which Mono's compiler then gets
/// wrong. Seventeen never do, so all but short numbers have those.
pub fn number(value: f64) -> String {
    const SHORT: usize = 8;
    let shortest = exact(value);
    if shortest.len() <= SHORT && !shortest.contains('e') {
        shortest
    } else {
        format!("{value:.16e}")
    }
}

/// Its wall, its obstacle and its link, with -1 for none.
pub fn indices(event: &Event) -> [String; 3] {
    let index = |it: Option<usize>| it.map_or("-1".to_owned(), |it| it.to_string());
    [event.wall(), event.obstacle(), event.link()].map(index)
}

pub enum Entry {
    Numbers(Vec<f64>),
    Text(String),
}

/// Each key under its dotted path, as in `wall.0.normal`. A list of anything but numbers has its length
/// under its own path, and a flag is 0 or 1.
pub fn entries(scenario: &Scenario) -> Vec<(String, Entry)> {
    let mut all = Vec::new();
    flatten(String::new(), &serde_json::json!(scenario.table), &mut all);
    all
}

fn flatten(path: String, value: &Value, all: &mut Vec<(String, Entry)>) {
    let below = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
    match value {
        Value::Object(fields) => fields.iter().for_each(|(key, it)| flatten(below(key), it, all)),
        Value::Array(items) if items.iter().all(Value::is_number) => {
            all.push((path, Entry::Numbers(items.iter().filter_map(Value::as_f64).collect())));
        }
        Value::Array(items) => {
            all.push((path.clone(), Entry::Numbers(vec![items.len() as f64])));
            (0..)
                .zip(items)
                .for_each(|(at, it): (usize, _)| flatten(below(&at.to_string()), it, all));
        }
        Value::String(text) => all.push((path, Entry::Text(text.clone()))),
        Value::Bool(flag) => all.push((path, Entry::Numbers(vec![f64::from(*flag)]))),
        Value::Number(number) => all.push((path, Entry::Numbers(Vec::from_iter(number.as_f64())))),
        Value::Null => {}
    }
}
