//! Requests that come as JSON.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use truearc_message::error::{Error, Result};
use truearc_message::names::{nearest, quoted};
use truearc_message::note::Note;
use truearc_message::setting::Spelling;

/// Reads a request from a JSON object of its fields. A null is as good as no field.
///
/// # Errors
///
/// If a field is unknown or has a value of the wrong kind. The message spells it as the caller does.
pub fn request_from_json<R>(json: &str, spelling: Spelling) -> Result<R>
where
    R: Default + Serialize + DeserializeOwned,
{
    let mut fields: Map<String, Value> = serde_json::from_str(json).map_err(Error::invalid)?;
    let known = serde_json::to_value(R::default()).unwrap_or_default();
    let known: Vec<&str> = known.as_object().into_iter().flatten().map(|it| &**it.0).collect();
    if let Some(unknown) = fields.keys().find(|field| !known.contains(&field.as_str())) {
        let note = Note::new(format!("unknown option {}", quoted(&spelling.identifier(unknown))));
        let advice =
            nearest(unknown, &known).map(|it| format!("; did you mean {}?", spelling.name(it)));
        return Err(note.and(advice.unwrap_or_default()).into());
    }
    fields.retain(|_, value| !value.is_null());
    R::deserialize(&fields).map_err(|whole| {
        // Every field has a default, so the one at fault also fails alone.
        let alone = fields.into_iter().find_map(|(field, value)| {
            let error = R::deserialize(Map::from_iter([(field.clone(), value)])).err()?;
            let cause = error.to_string().replace("expected f64", "expected a finite number");
            Some(format!("{}: {cause}", spelling.name(&field)))
        });
        Error::invalid(alone.unwrap_or(whole.to_string()))
    })
}
