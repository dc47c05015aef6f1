//! The library's entry points for JavaScript. It converts types, and holds no logic.

use js_sys::{Float64Array, Function, Uint8Array};
use truearc::embed::{self, Failure, Step};
use wasm_bindgen::prelude::*;

/// A step function's own exception, or a failure as its JSON string.
pub struct Thrown(JsValue);

impl From<Failure> for Thrown {
    fn from(failure: Failure) -> Self {
        Self(failure.to_json().into())
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}

#[wasm_bindgen]
pub fn run(
    arguments: Vec<String>,
    names: Vec<String>,
    contents: Vec<Uint8Array>,
    progress: &Function,
) -> String {
    let files: Vec<_> = names.into_iter().zip(contents.iter().map(Uint8Array::to_vec)).collect();
    embed::run(&arguments, &files, &|done, total| {
        // A progress bar that throws is no reason to lose the result.
        let _ = progress.call2(&JsValue::NULL, &(done as f64).into(), &(total as f64).into());
    })
}

#[wasm_bindgen]
pub fn catalogue(tag: Option<String>) -> Result<String, Thrown> {
    Ok(embed::catalogue(tag.as_deref())?)
}

#[wasm_bindgen]
pub struct Special(truearc::special::Function);

#[wasm_bindgen]
impl Special {
    pub fn named(name: &str) -> Result<Self, Thrown> {
        Ok(Self(name.parse().map_err(Failure::from)?))
    }

    pub fn at(&self, x: f64) -> f64 {
        self.0.eval(x)
    }

    pub fn in_place(&self, values: &mut [f64]) {
        self.0.eval_slice(values);
    }
}

#[wasm_bindgen]
pub struct Solved(embed::Solved);

#[wasm_bindgen]
impl Solved {
    pub fn from_toml(text: &[u8]) -> Result<Self, Thrown> {
        Ok(Self(embed::Solved::from_toml(text, "scenario")?))
    }

    pub fn from_keys(keys: &str) -> Result<Self, Thrown> {
        Ok(Self(embed::Solved::from_keys(keys)?))
    }

    pub fn from_catalogue(name: &str) -> Result<Self, Thrown> {
        Ok(Self(embed::Solved::from_catalogue(name)?))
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

    pub fn events(&self) -> Result<String, Thrown> {
        Ok(self.0.events()?)
    }

    pub fn golden(&self) -> Result<String, Thrown> {
        Ok(self.0.golden()?)
    }

    pub fn judge(&self, claim: &str, is_shared: bool, engine: &Function) -> Result<String, Thrown> {
        embed::judge(&self.0, claim, is_shared, |hz| {
            let step = Function::from(engine.call1(&JsValue::NULL, &hz.into()).map_err(Thrown)?);
            Ok(Box::new(move |state: &[f64], dt: f64| {
                let next = step.call2(&JsValue::NULL, &Float64Array::from(state), &dt.into());
                Ok(Float64Array::from(next.map_err(Thrown)?).to_vec())
            }) as Step<Thrown>)
        })
    }
}
