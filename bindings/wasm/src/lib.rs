//! The library's entry points for JavaScript. It converts types, and holds no logic.

use std::cell::RefCell;

use js_sys::{Float64Array, Function};
use truearc::api::{self, CachedScenario, Caller, Run, Source, Spelling, Step};
use truearc::log::Note;
use truearc::{Error, Golden};
use wasm_bindgen::prelude::*;

/// An error as its JSON. No step function can throw one of these.
#[wasm_bindgen(getter_with_clone)]
pub struct Refusal {
    pub json: String,
    /// Those that were made before it.
    pub notes: Vec<String>,
}

/// A step function's own exception, or a [`Refusal`].
pub struct Thrown(JsValue);

impl Thrown {
    fn refusal(error: &Error, notes: Vec<String>) -> Self {
        Self(Refusal { json: serde_json::json!(error).to_string(), notes }.into())
    }
}

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self::refusal(&error.spelt(Spelling::JavaScript), Vec::new())
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}

struct Script<'a> {
    spelling: Spelling,
    on_progress: &'a Function,
    notes: RefCell<Vec<String>>,
}

impl Caller for Script<'_> {
    fn spelling(&self) -> Spelling {
        self.spelling
    }

    fn note(&self, note: &Note) {
        self.notes.borrow_mut().push(note.as_str().to_owned());
    }

    fn progress(&self, done: u64, total: u64) {
        // A progress bar that throws is no reason to lose the result.
        let _ =
            self.on_progress.call2(&JsValue::NULL, &(done as f64).into(), &(total as f64).into());
    }
}

#[wasm_bindgen]
pub fn call(
    operation: &str,
    request: &str,
    is_form: bool,
    on_progress: &Function,
) -> Result<String, Thrown> {
    let spelling = if is_form { Spelling::Form } else { Spelling::JavaScript };
    let script = Script { spelling, on_progress, notes: RefCell::default() };
    api::call(operation, request, &script)
        .map_err(|error| Thrown::refusal(&error, script.notes.take()))
}

#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> String {
    api::decode(bytes)
}

#[wasm_bindgen]
pub fn check_step(request: &str, engine: &Function) -> Result<String, Thrown> {
    let request = api::request_from_json(request, Spelling::JavaScript)?;
    let response = api::check_step(&request, &Spelling::JavaScript, |hz| step_at(engine, hz))?;
    Ok(serde_json::json!(response).to_string())
}

#[wasm_bindgen]
pub fn check_rates(request: &str, engine: &Function) -> Result<String, Thrown> {
    let request = api::request_from_json(request, Spelling::JavaScript)?;
    let response = api::check_rates(&request, &Spelling::JavaScript, |hz| step_at(engine, hz))?;
    Ok(serde_json::json!(response).to_string())
}

/// `play` takes a run's input, and gives its output.
#[wasm_bindgen]
pub fn probe(request: &str, play: &Function) -> Result<String, Thrown> {
    let request = api::request_from_json(request, Spelling::JavaScript)?;
    let play = |run: &Run| {
        let output = play.call1(&JsValue::NULL, &run.input.as_str().into()).map_err(Thrown)?;
        Ok::<_, Thrown>(output.as_string().unwrap_or_default())
    };
    let response = api::probe_function(&request, &Spelling::JavaScript, play)?;
    Ok(serde_json::json!(response).to_string())
}

/// `run` takes a scenario as JSON, and gives its log, or anything else to skip it.
#[wasm_bindgen]
pub fn suite(request: &str, run: &Function) -> Result<String, Thrown> {
    let request = api::request_from_json(request, Spelling::JavaScript)?;
    let run = |it: &Run| {
        let log = run.call1(&JsValue::NULL, &it.input.as_str().into()).map_err(Thrown)?;
        Ok::<_, Thrown>(log.as_string())
    };
    let response = api::suite_function(&request, &Spelling::JavaScript, run)?;
    Ok(serde_json::json!(response).to_string())
}

fn step_at(engine: &Function, hz: f64) -> Result<Step<'static, Thrown>, Thrown> {
    let step = Function::from(engine.call1(&JsValue::NULL, &hz.into()).map_err(Thrown)?);
    Ok(Box::new(move |state, dt| {
        let next = step.call2(&JsValue::NULL, &Float64Array::from(state), &dt.into());
        Ok(Float64Array::from(next.map_err(Thrown)?).to_vec())
    }))
}

#[wasm_bindgen]
pub struct Special(truearc::special::Function);

#[wasm_bindgen]
impl Special {
    pub fn named(name: &str) -> Result<Self, Thrown> {
        Ok(Self(name.parse()?))
    }

    pub fn at(&self, x: f64) -> f64 {
        self.0.eval(x)
    }

    pub fn in_place(&self, values: &mut [f64]) {
        self.0.eval_slice(values);
    }
}

#[wasm_bindgen]
pub struct Solved(CachedScenario);

#[wasm_bindgen]
impl Solved {
    pub fn from_toml(text: &str) -> Result<Self, Thrown> {
        Ok(Self(CachedScenario::read(&Source::text("scenario", text))?))
    }

    pub fn from_keys(keys: &str) -> Result<Self, Thrown> {
        Ok(Self(CachedScenario::from_keys(keys)?))
    }

    pub fn from_catalogue(name: &str) -> Result<Self, Thrown> {
        Ok(Self(truearc::catalogue::scenario(name)?.into()))
    }

    pub fn toml(&self) -> String {
        self.0.scenario().to_toml()
    }

    pub fn keys(&self) -> String {
        self.0.keys()
    }

    pub fn columns(&self) -> Vec<String> {
        self.0.scenario().columns()
    }

    pub fn dimensions(&self) -> usize {
        self.0.scenario().dimensions()
    }

    pub fn samples(&self) -> Result<Vec<f64>, Thrown> {
        Ok(self.0.samples()?)
    }

    pub fn states_at(&self, times: &[f64]) -> Result<Vec<f64>, Thrown> {
        Ok(self.0.states_at(times)?)
    }

    pub fn golden(&self) -> Result<String, Thrown> {
        Ok(Golden::new(self.0.scenario())?.to_json())
    }
}
