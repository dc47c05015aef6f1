//! The standard scenarios, by name or by tag.
//!
//! ```
//! let vacuum = truearc::catalogue::scenario("vacuum")?;
//! assert_eq!(vacuum.law(), truearc::Law::None);
//! assert!(truearc::catalogue::entries().any(|entry| entry.name() == "skydive"));
//! # Ok::<(), truearc::Error>(())
//! ```

use include_dir::{Dir, include_dir};

use truearc_message::error::Error;
use truearc_message::names::find_by_name;
use truearc_oracle::Scenario;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/scenarios");

/// One scenario of the catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    name: &'static str,
    toml: &'static str,
}

impl Entry {
    /// Its file's name, without `.toml`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Its file's text.
    pub fn toml(self) -> &'static str {
        self.toml
    }

    /// The scenario, whose [`description`](Scenario::description) says what it is for.
    pub fn scenario(self) -> Scenario {
        Scenario::from_toml(self.toml).expect("a test reads every scenario of the catalogue")
    }
}

/// Every scenario, in order of name.
pub fn entries() -> impl Iterator<Item = Entry> + Clone {
    let entries = FILES.files().filter_map(|file| {
        Some(Entry {
            name: file.path().to_str()?.strip_suffix(".toml")?,
            toml: file.contents_utf8()?,
        })
    });
    let mut entries: Vec<Entry> = entries.collect();
    entries.sort_by_key(|entry| entry.name);
    entries.into_iter()
}

/// The scenarios with a tag. Those tagged `engine` have one ball in 2D, as any rigid-body engine does.
pub fn tagged(tag: &str) -> impl Iterator<Item = Entry> {
    entries().filter(move |entry| entry.scenario().tags().iter().any(|own| own == tag))
}

/// The scenario with this name.
///
/// # Errors
///
/// If there is none; the message has the nearest name.
pub fn scenario(name: &str) -> Result<Scenario, Error> {
    find_by_name("scenario", name, entries(), Entry::name).map(Entry::scenario)
}

/// Every scenario, or those with a tag that some have.
#[cfg(feature = "cli")]
pub(crate) fn chosen(tag: Option<&str>) -> Result<Vec<Entry>, Error> {
    let Some(tag) = tag else { return Ok(entries().collect()) };
    let chosen: Vec<Entry> = tagged(tag).collect();
    if chosen.is_empty() {
        let tags = entries().flat_map(|entry| entry.scenario().tags().to_vec());
        let tags = Vec::from_iter(tags.collect::<std::collections::BTreeSet<_>>()).join(", ");
        return Err(Error::invalid(format!(
            "no scenario has the tag `{tag}`; the tags are {tags}"
        )));
    }
    Ok(chosen)
}
