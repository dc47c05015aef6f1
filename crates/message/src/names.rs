//! Names that users type, and users' own text in a message.

use crate::error::{Error, Result};

/// Jaro-Winkler likeness: a word with one or two wrong letters has more.
const LIKELY_SLIP: f64 = 0.8;

/// The message for a name that is none of `known`, with the nearest one if any is near.
pub fn unknown_name(what: &str, given: &str, known: &[&str]) -> String {
    let given: String = given.chars().take(60).collect();
    match nearest(&given, known) {
        Some(nearest) => format!("unknown {what} `{given}`; did you mean `{nearest}`?"),
        None => format!("unknown {what} `{given}`; expected one of {}", known.join(", ")),
    }
}

/// The name that `given` is likely a slip for.
pub fn nearest<'a>(given: &str, known: &[&'a str]) -> Option<&'a str> {
    let given: String = given.to_lowercase().chars().take(60).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&given, name);
    let best = known.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    best.filter(|name| likeness(name) > LIKELY_SLIP)
}

/// The item whose name is `given`, in any letter case and with `_` or a space for `-`.
pub fn find_by_name<T: Copy>(
    what: &str,
    given: &str,
    items: impl Iterator<Item = T> + Clone,
    name: impl Fn(T) -> &'static str,
) -> Result<T> {
    let wanted = given.trim().to_lowercase().replace(['_', ' '], "-");
    items.clone().find(|&item| name(item) == wanted).ok_or_else(|| {
        Error::invalid(unknown_name(what, given, &items.map(&name).collect::<Vec<_>>()))
    })
}

/// The user's text for a message: short, and with nothing that a terminal would act on.
pub fn quoted(text: &str) -> String {
    let shown: String =
        text.chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(60).is_some() { "..." } else { "" })
}

pub fn quoted_list<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let mut shown: Vec<String> = names.by_ref().take(12).map(quoted).collect();
    shown.extend(names.next().map(|_| "and more".into()));
    shown.join(", ")
}
