//! The library's entry points for Python. It converts types, and holds no logic. All work but the
//! calls to a step function is done without the GIL.

use std::ffi::OsString;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use truearc::api::{self, CachedScenario, Chart, Run, Source, Spelling, Step};
use truearc::special::Function;
use truearc::{Error, Golden};

type Array<'py> = Bound<'py, PyArray1<f64>>;

/// How often long work takes the GIL, to look for signals.
const SIGNALS: Duration = Duration::from_millis(50);

/// A step function's own exception, or an error as the package's.
struct Raised(PyErr);

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        let json = serde_json::json!(error.spelt(Spelling::Python)).to_string();
        Python::attach(|py| {
            let errors = py.import("truearc._errors");
            let error = errors.and_then(|it| it.call_method1("error_of", (json,)));
            Self(error.map_or_else(|unexpected| unexpected, PyErr::from_value))
        })
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}

/// Does some work without the GIL, and stops it if a signal's handler raises, as Ctrl-C's does.
fn released<T: Send, E: Into<Raised> + Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, E> + Send,
) -> Result<T, Raised> {
    let (sender, receiver) = mpsc::channel();
    let mut asked = Instant::now();
    let should_stop = move || {
        if asked.elapsed() < SIGNALS {
            return false;
        }
        asked = Instant::now();
        Python::attach(|py| py.check_signals()).is_err_and(|error| sender.send(error).is_ok())
    };
    match py.detach(|| truearc::interruptible(should_stop, work)) {
        Some(result) => result.map_err(Into::into),
        None => Err(Raised(receiver.recv().expect("it was sent before the work stopped"))),
    }
}

#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| truearc::cli::main(arguments))
}

#[pyfunction]
fn call(py: Python<'_>, operation: &str, request: &str) -> Result<String, Raised> {
    released(py, || api::call(operation, request, &Spelling::Python))
}

#[pyfunction]
fn svg(py: Python<'_>, charts: &str) -> PyResult<String> {
    let charts: Vec<Chart> =
        serde_json::from_str(charts).map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok(released(py, || api::svg(&charts))?)
}

#[pyfunction]
fn decode(py: Python<'_>, data: &[u8]) -> String {
    py.detach(|| api::decode(data))
}

#[pyfunction]
fn check_step(py: Python<'_>, request: &str, engine: Py<PyAny>) -> Result<String, Raised> {
    let request = api::request_from_json(request, Spelling::Python)?;
    let response =
        released(py, || api::check_step(&request, &Spelling::Python, |hz| step_at(&engine, hz)))?;
    Ok(serde_json::json!(response).to_string())
}

#[pyfunction]
fn check_rates(py: Python<'_>, request: &str, engine: Py<PyAny>) -> Result<String, Raised> {
    let request = api::request_from_json(request, Spelling::Python)?;
    let response =
        released(py, || api::check_rates(&request, &Spelling::Python, |hz| step_at(&engine, hz)))?;
    Ok(serde_json::json!(response).to_string())
}

/// `play` takes a run's input, and gives its output.
#[pyfunction]
fn probe(py: Python<'_>, request: &str, play: Py<PyAny>) -> Result<String, Raised> {
    let request = api::request_from_json(request, Spelling::Python)?;
    let play =
        |run: &Run| Python::attach(|py| play.call1(py, (&run.input,))?.extract(py)).map_err(Raised);
    let response = released(py, || api::probe_function(&request, &Spelling::Python, play))?;
    Ok(serde_json::json!(response).to_string())
}

/// `run` takes a scenario as JSON, and gives its log, or `None`.
#[pyfunction]
fn suite(py: Python<'_>, request: &str, run: Py<PyAny>) -> Result<String, Raised> {
    let request = api::request_from_json(request, Spelling::Python)?;
    let run =
        |it: &Run| Python::attach(|py| run.call1(py, (&it.input,))?.extract(py)).map_err(Raised);
    let response = released(py, || api::suite_function(&request, &Spelling::Python, run))?;
    Ok(serde_json::json!(response).to_string())
}

fn step_at(engine: &Py<PyAny>, hz: f64) -> Result<Step<'static, Raised>, Raised> {
    let step = Python::attach(|py| engine.call1(py, (hz,))).map_err(Raised)?;
    Ok(Box::new(move |state, dt| {
        Python::attach(|py| step.call1(py, (PyArray1::from_slice(py, state), dt))?.extract(py))
            .map_err(Raised)
    }))
}

#[pyfunction]
fn special<'py>(
    py: Python<'py>,
    name: &str,
    x: PyReadonlyArray1<f64>,
) -> Result<Array<'py>, Raised> {
    let function: Function = name.parse()?;
    let mut values = x.as_array().to_vec();
    py.detach(|| function.eval_slice(&mut values));
    Ok(PyArray1::from_vec(py, values))
}

#[pyclass(frozen)]
struct Solved(CachedScenario);

#[pymethods]
impl Solved {
    #[staticmethod]
    fn from_toml(py: Python<'_>, text: &str, name: &str) -> Result<Self, Raised> {
        Ok(Self(py.detach(|| CachedScenario::read(&Source::text(name, text)))?))
    }

    #[staticmethod]
    fn from_keys(py: Python<'_>, keys: &str) -> Result<Self, Raised> {
        Ok(Self(py.detach(|| CachedScenario::from_keys(keys))?))
    }

    #[staticmethod]
    fn from_catalogue(name: &str) -> Result<Self, Raised> {
        Ok(Self(truearc::catalogue::scenario(name)?.into()))
    }

    fn toml(&self) -> String {
        self.0.scenario().to_toml()
    }

    fn keys(&self) -> String {
        self.0.keys()
    }

    fn columns(&self) -> Vec<String> {
        self.0.scenario().columns()
    }

    fn dimensions(&self) -> usize {
        self.0.scenario().dimensions()
    }

    fn samples<'py>(&self, py: Python<'py>) -> Result<Array<'py>, Raised> {
        Ok(PyArray1::from_vec(py, released(py, || self.0.samples())?))
    }

    fn states_at<'py>(
        &self,
        py: Python<'py>,
        times: PyReadonlyArray1<f64>,
    ) -> Result<Array<'py>, Raised> {
        let times = times.as_array().to_vec();
        Ok(PyArray1::from_vec(py, released(py, || self.0.states_at(&times))?))
    }

    fn golden(&self, py: Python<'_>) -> Result<String, Raised> {
        released(py, || Golden::new(self.0.scenario()).map(|golden| golden.to_json()))
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Solved, call, check_rates, check_step, decode, main, probe, special, suite, svg};
}
