//! A sentence for the user, which may name options.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::setting::{Setting, Spelling};

/// A value to try for a setting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Suggestion {
    /// The option to set.
    pub setting: Setting,
    /// As the command line takes it. It is empty for a switch, and a capital letter stands for a
    /// value that only the user knows.
    pub value: String,
}

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Text(String),
    /// An option, by its field.
    Name(String),
    Suggestion(Suggestion),
}

/// A warning or a piece of advice, which may end in settings to apply together. It serialises as it
/// prints.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "String", inline))]
pub struct Note {
    parts: Vec<Part>,
    spelling: Spelling,
    spelt: String,
}

impl Note {
    /// The settings that it suggests.
    pub fn suggestions(&self) -> impl Iterator<Item = &Suggestion> {
        self.parts.iter().filter_map(|part| match part {
            Part::Suggestion(suggestion) => Some(suggestion),
            _ => None,
        })
    }

    /// As it prints.
    pub fn as_str(&self) -> &str {
        &self.spelt
    }

    /// From now on, prints its settings this way.
    pub fn spell(&mut self, spelling: Spelling) {
        let mut after_suggestion = false;
        let spelt = self.parts.iter().map(|part| match part {
            Part::Text(text) => text.clone(),
            Part::Name(field) => spelling.name(field),
            Part::Suggestion(Suggestion { setting, value }) => {
                let is_listed = std::mem::replace(&mut after_suggestion, true);
                let comma = if is_listed && spelling != Spelling::Flag { "," } else { "" };
                format!("{comma} {}", spelling.assignment(*setting, value))
            }
        });
        (self.spelt, self.spelling) = (spelt.collect(), spelling);
    }
}

#[doc(hidden)]
impl Note {
    pub fn new(text: impl fmt::Display) -> Self {
        Self::default().and(text)
    }

    /// A sentence with options' fields in braces, as in `{height} needs {time}`. It must hold no
    /// text of the user's.
    pub fn naming(template: &str) -> Self {
        let is_name = [false, true].into_iter().cycle();
        let part = |(piece, is_name): (&str, bool)| {
            if is_name { Part::Name(piece.to_owned()) } else { Part::Text(piece.to_owned()) }
        };
        template.split(['{', '}']).zip(is_name).map(part).fold(Self::default(), Self::with)
    }

    pub fn and(self, text: impl fmt::Display) -> Self {
        self.with(Part::Text(text.to_string()))
    }

    pub fn suggest(self, setting: Setting, value: impl ToString) -> Self {
        self.with(Part::Suggestion(Suggestion { setting, value: value.to_string() }))
    }

    /// Suggests another setting wherever it suggested `old`.
    pub fn suggest_instead(mut self, old: (Setting, &str), new: (Setting, &str)) -> Self {
        for part in &mut self.parts {
            if let Part::Suggestion(Suggestion { setting, value }) = part
                && (*setting, value.as_str()) == old
            {
                (*setting, *value) = (new.0, new.1.to_owned());
            }
        }
        self.spell(self.spelling);
        self
    }

    /// With a text in front.
    pub fn after(mut self, text: impl fmt::Display) -> Self {
        self.parts.insert(0, Part::Text(text.to_string()));
        self.spell(self.spelling);
        self
    }

    fn with(mut self, part: Part) -> Self {
        self.parts.push(part);
        self.spell(self.spelling);
        self
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.spelt)
    }
}

impl Serialize for Note {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(self)
    }
}
