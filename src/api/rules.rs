//! What is built in: the rules, and the standard scenarios.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_loop::Simulation;
use truearc_message::error::{ErrorKind, Result};
use truearc_message::table::Table;
use truearc_model::rule::{Basis, Float, Rule};

use super::caller::Caller;
use super::response::Response;
use super::source::Source;
use crate::render::text::wrap;

const KEY: &str = "G is v += g h, D(f) is v *= f, and P is p += v h (P(f) is p += f v h), where h is the step, s a substep, c the rule's \
    damping number and f the law's acceleration. `recorded` means that the rule reproduces a recording of the \
    engine; `read` means that the engine was not run, and the rule rests on reading alone.";

/// List the integrators and engines, with each one's step
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct RulesRequest {
    /// A scenario, to learn which rules can express it
    #[arg(skip)]
    pub scenario: Option<Source>,
}

/// Every rule.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Rules {
    /// The textbook's first, and then the engines'.
    pub rules: Vec<RuleEntry>,
}

/// One rule.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RuleEntry {
    /// Its id.
    pub rule: Rule,
    /// What one step does.
    pub step: String,
    /// The type that it computes in.
    pub float: Float,
    /// For an engine, the version that it describes.
    pub version: Option<&'static str>,
    /// How its step is known.
    pub basis: Basis,
    /// What its user must know.
    pub note: Option<&'static str>,
    /// What a default project adds to each body's damping.
    pub project_damping: Option<f64>,
    /// The only rate at which it runs, if it has one.
    pub fixed_hz: Option<f64>,
    /// Why it cannot express the request's scenario.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
}

/// Lists the integrators and engines.
///
/// # Errors
///
/// If the scenario is bad.
pub fn rules(request: &RulesRequest, caller: &dyn Caller) -> Result<Response<Rules>> {
    let scenario = request.scenario.as_ref().map(|it| it.scenario(caller)).transpose()?;
    let refusal = |rule: Rule| {
        let error = Simulation::new(rule).rows(scenario.as_ref()?).err()?;
        (error.kind() == ErrorKind::Unsupported).then(|| error.message().to_owned())
    };
    let entry = |rule: Rule| RuleEntry {
        rule,
        step: rule.describe_step(),
        float: rule.float(),
        version: rule.version(),
        basis: rule.basis(),
        note: rule.note(),
        project_damping: rule.project_damping(),
        fixed_hz: rule.fixed_hz(),
        refusal: refusal(rule),
    };
    let rules: Vec<RuleEntry> = Rule::all().map(entry).collect();
    let mut table = Table::new(["rule", "step", "float", "basis", "version"]);
    let mut notes = Table::new(["rule", "note"]);
    for RuleEntry { rule, step, float, basis, version, note, .. } in &rules {
        let version = version.unwrap_or_default().to_owned();
        table.push([rule.to_string(), step.clone(), float.to_string(), basis.to_string(), version]);
        note.iter().for_each(|note| notes.push([rule.id(), note].map(str::to_owned)));
    }
    Ok(Response::new(Rules { rules }, format!("{table}\n\n{}\n\n{notes}", wrap(KEY))))
}

/// Which standard scenarios to list.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct CatalogueRequest {
    /// Only those with this tag. `engine` is the suite for physics engines.
    pub tag: Option<String>,
}

/// Standard scenarios.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Catalogue {
    /// In order of name.
    pub scenarios: Vec<CatalogueEntry>,
}

/// One standard scenario.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CatalogueEntry {
    /// Its name.
    pub name: &'static str,
    /// Its tags.
    pub tags: Vec<String>,
    /// Its file.
    pub toml: &'static str,
}

/// Lists the standard scenarios.
///
/// # Errors
///
/// If none has the tag.
pub fn catalogue(request: &CatalogueRequest, _: &dyn Caller) -> Result<Response<Catalogue>> {
    let entry = |it: crate::catalogue::Entry| CatalogueEntry {
        name: it.name(),
        tags: it.scenario().tags().to_vec(),
        toml: it.toml(),
    };
    let scenarios =
        crate::catalogue::chosen(request.tag.as_deref())?.into_iter().map(entry).collect();
    Ok(Response::new(Catalogue { scenarios }, ""))
}
