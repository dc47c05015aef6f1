//! The options that a message can name, and how each kind of caller spells them.

use serde::Serialize;
use strum::{EnumIter, IntoStaticStr};

/// An option that a message can suggest a value for, by the name of its field in a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumIter, IntoStaticStr)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is documented on its request")]
pub enum Setting {
    Axes,
    Body,
    Columns,
    Decimal,
    Gravity,
    Hz,
    Lines,
    PositionColumns,
    ProjectDamping,
    Rates,
    Scale,
    Shape,
    SkipBadRows,
    SkipIdle,
    Start,
    TimeColumn,
    TimeUnit,
}

/// How a caller writes its options.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spelling {
    /// `time_unit(ms)`
    #[default]
    Rust,
    /// `--time-unit ms`
    Flag,
    /// `time_unit="ms"`
    Python,
    /// `timeUnit: "ms"`
    JavaScript,
    /// `“time unit” = ms`
    Form,
}

impl Setting {
    /// A value as a literal of Python or JavaScript, which has this word for `true`.
    fn literal(self, value: &str, on: &str) -> String {
        use Setting::*;
        match self {
            SkipBadRows | SkipIdle => on.to_owned(),
            Hz | ProjectDamping | Scale | Start => value.to_owned(),
            Gravity | Rates => format!("[{}]", value.replace(',', ", ")),
            Axes | Body | Columns | Decimal | Lines | PositionColumns | Shape | TimeColumn
            | TimeUnit => serde_json::Value::from(value).to_string(),
        }
    }
}

impl Spelling {
    /// An option's name, from that of its field in a request.
    pub fn name(self, field: &str) -> String {
        let name = self.identifier(field);
        if matches!(self, Self::Flag | Self::Form) { name } else { format!("`{name}`") }
    }

    /// A setting with a value, as the command line takes that. A switch has an empty one.
    pub fn assignment(self, setting: Setting, value: &str) -> String {
        let (name, value) =
            (self.identifier(setting.into()), &value.replace(char::is_control, " "));
        let is_plain = value.chars().all(|c| c.is_alphanumeric() || ",._-".contains(c));
        match self {
            Self::Flag | Self::Form if value.is_empty() => name,
            Self::Flag if is_plain => format!("{name} {value}"),
            Self::Flag => format!("{name} '{}'", value.replace('\'', r"'\''")),
            Self::Form => format!("{name} = {value}"),
            Self::Python => format!("{name}={}", setting.literal(value, "True")),
            Self::JavaScript => format!("{name}: {}", setting.literal(value, "true")),
            Self::Rust => format!("`{name}({value})`"),
        }
    }

    /// That name, with no quotes for code around it.
    pub fn identifier(self, name: &str) -> String {
        match self {
            Self::Flag => format!("--{}", name.replace('_', "-")),
            Self::Form => format!("“{}”", name.replace('_', " ")),
            Self::JavaScript => heck::AsLowerCamelCase(name).to_string(),
            Self::Python if name == "from" => "from_".to_owned(),
            Self::Python | Self::Rust => name.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Setting::*, Spelling::*};

    #[test]
    fn each_caller_reads_what_it_would_type() {
        let all =
            |setting, value| [Flag, Python, JavaScript].map(|it| it.assignment(setting, value));
        assert_eq!(all(SkipIdle, ""), ["--skip-idle", "skip_idle=True", "skipIdle: true"]);
        assert_eq!(all(Rates, "60,144"), ["--rates 60,144", "rates=[60, 144]", "rates: [60, 144]"]);
        assert_eq!(
            all(Body, "Bo's \"b\""),
            [r#"--body 'Bo'\''s "b"'"#, r#"body="Bo's \"b\"""#, r#"body: "Bo's \"b\"""#]
        );
        assert_eq!([Python, Form].map(|it| it.name("from")), ["`from_`", "“from”"]);
    }
}
