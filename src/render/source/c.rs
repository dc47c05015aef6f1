//! A golden file as a header for C and C++.

use super::literals::{BANNER, Entry, entries, identifier, indices, is_plain, number};
use crate::{Event, Golden, State};

const TYPES: &str = include_str!("types.h");

/// An octal escape ends after three digits, whatever follows it.
fn string(text: Option<&str>) -> String {
    let byte =
        |it: u8| if is_plain(it.into()) { char::from(it).into() } else { format!("\\{it:03o}") };
    text.map_or("NULL".to_owned(), |it| format!("\"{}\"", it.bytes().map(byte).collect::<String>()))
}

fn numbers(values: impl IntoIterator<Item = f64>) -> String {
    values.into_iter().map(number).collect::<Vec<String>>().join(", ")
}

fn array(values: &[f64]) -> String {
    format!("{{{}}}", if values.is_empty() { "0".to_owned() } else { numbers(values.to_vec()) })
}

fn state(state: Option<State>) -> String {
    let parts = [State::position, State::velocity, State::spin, State::orientation];
    format!("{{{}}}", parts.map(|part| array(state.as_ref().map_or(&[], part))).join(", "))
}

fn event(event: &Event) -> String {
    let (other, own) = (event.other(), event.state());
    let fields = [
        string(Some(event.kind().into())),
        numbers([own.time()]),
        indices(event).join(", "),
        string(event.body()),
        state(Some(own)),
        string(other.map(|it| it.0)),
        state(other.map(|it| it.1)),
    ];
    format!("{{{}}}", fields.join(", "))
}

fn key((path, entry): &(String, Entry)) -> String {
    let (values, text) = match entry {
        Entry::Numbers(values) => (&values[..], None),
        Entry::Text(text) => (&[][..], Some(text.as_str())),
    };
    format!("{{{}, {}, {}, {}}}", string(Some(path)), values.len(), array(values), string(text))
}

pub fn header(name: &str, golden: &Golden) -> String {
    let (id, scenario) = (identifier(name), golden.scenario());
    let mut text =
        format!("{BANNER}\n{TYPES}\n#ifndef TRUEARC_HAS_{id}\n#define TRUEARC_HAS_{id}\n");
    // Writes an array, and gives its length and its name. C has no empty one.
    let mut list = |kind: &str, part: &str, items: &mut dyn Iterator<Item = String>| {
        let (mut items, name) = (items.peekable(), format!("truearc_{part}_of_{id}"));
        if items.peek().is_none() {
            return (0, "NULL".to_owned());
        }
        text += &format!("\nstatic const {kind} {name}[] = {{\n");
        let count = items.map(|item| text.extend(["    ", &item, ",\n"])).count();
        text += "};\n";
        (count, name)
    };
    let lists = [
        list("truearc_key", "keys", &mut entries(scenario).iter().map(key)),
        list("char *const", "columns", &mut scenario.columns().iter().map(|it| string(Some(it)))),
        list("double", "rows", &mut golden.rows().map(|row| numbers(State::row(row)))),
        list("truearc_event", "events", &mut golden.events().iter().map(event)),
    ];
    let counts = lists.each_ref().map(|it| it.0.to_string()).join(", ");
    let (name, arrays) = (string(Some(name)), lists.map(|it| it.1).join(", "));
    text + &format!(
        "\nstatic const truearc_golden golden_{id} = {{\n    {name}, {counts},\n    {arrays},\n}};\n#endif\n"
    )
}
