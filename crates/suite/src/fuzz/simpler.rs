//! The scenarios that are one step simpler than another. Some have no meaning, and are refused later.

use toml::{Table, Value};
use truearc_message::digits::roundest;

/// A number is rounded to within this share of itself: to one digit, or else to two.
const NEARLY: [f64; 2] = [0.34, 0.05];
/// In seconds. Each is a whole number of steps at every rate.
const DURATIONS: [f64; 3] = [0.5, 1.0, 1.5];
/// An adapter may count on these keys, and on the first three not being zero.
const KEPT: [&str; 4] = ["radius", "size", "length", "gravity"];

/// The keys and indices that lead to a value.
pub(super) type Place = Vec<String>;

/// Every place in a value, the outer before the inner.
pub(super) fn places(value: &Value) -> Vec<Place> {
    let children: Vec<(String, &Value)> = match value {
        Value::Table(table) => table.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(items) => (0..).zip(items).map(|(at, it)| (at.to_string(), it)).collect(),
        _ => Vec::new(),
    };
    let below = |(key, child): (String, &Value)| {
        let inner = [Vec::new()].into_iter().chain(places(child));
        inner.map(move |rest| [vec![key.clone()], rest].concat())
    };
    let mut all: Vec<Place> = children.into_iter().flat_map(below).collect();
    all.sort_by_key(Vec::len);
    all
}

pub(super) fn at<'a>(root: &'a mut Value, place: &[String]) -> Option<&'a mut Value> {
    place.iter().try_fold(root, |value, key| match key.parse::<usize>() {
        Ok(index) => value.get_mut(index),
        Err(_) => value.get_mut(key),
    })
}

/// Without the key or the table at a place.
fn without(mut root: Value, place: &[String]) -> Option<Value> {
    let (key, parent) = place.split_last().filter(|it| !KEPT.contains(&it.0.as_str()))?;
    match at(&mut root, parent)? {
        Value::Table(table) => table.remove(key)?,
        Value::Array(items) => {
            let index =
                key.parse().ok().filter(|&it: &usize| it < items.len() && items.len() > 1)?;
            Some(items.remove(index)).filter(Value::is_table)?
        }
        _ => return None,
    };
    Some(root)
}

/// The boldest first.
pub(super) fn at_place(root: &Value, place: &[String]) -> Vec<Value> {
    let old = at(&mut root.clone(), place).and_then(|it| it.as_float());
    let numbers = match (old, place[0].as_str()) {
        (None | Some(0.0), _) | (_, "hz") => Vec::new(),
        (Some(old), "duration") => DURATIONS.into_iter().filter(|&it| it < old).collect(),
        (Some(old), _) => {
            let is_kept = place.iter().any(|key| KEPT[..3].contains(&key.as_str()));
            let rounded = NEARLY.map(|share| roundest(old, share * old.abs()));
            let mut numbers: Vec<f64> = (!is_kept).then_some(0.0).into_iter().collect();
            numbers.extend(rounded.into_iter().take_while(|&it| it != old));
            numbers.dedup();
            numbers
        }
    };
    let with = |number: f64| {
        let mut changed = root.clone();
        *at(&mut changed, place)? = number.into();
        Some(changed)
    };
    without(root.clone(), place).into_iter().chain(numbers.into_iter().filter_map(with)).collect()
}

/// Its shadow on the plane of x and y.
pub(super) fn flattened(key: &str, value: &Value) -> Value {
    match value {
        Value::Table(table) => {
            Table::from_iter(table.iter().map(|(key, it)| (key.clone(), flattened(key, it)))).into()
        }
        Value::Array(items) => match &items[..] {
            [.., z] if ["spin", "torque", "moments"].contains(&key) => z.clone(),
            [x @ Value::Float(_), y, _] => vec![x.clone(), y.clone()].into(),
            _ => items.iter().map(|it| flattened(key, it)).collect::<Vec<_>>().into(),
        },
        other => other.clone(),
    }
}
