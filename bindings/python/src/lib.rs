//! The library's entry points for Python. It converts types, and holds no logic. All work but the
//! calls to a step function is done without the GIL.

use std::ffi::OsString;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use truearc::embed::{self, Failure, Step};
use truearc::special::Function;

type Array<'py> = Bound<'py, PyArray1<f64>>;

/// A step function's own exception, or a failure as the package's.
struct Raised(PyErr);

impl From<Failure> for Raised {
    fn from(failure: Failure) -> Self {
        Python::attach(|py| {
            let errors = py.import("truearc._errors");
            let error = errors.and_then(|it| it.call_method1("error_of", (failure.to_json(),)));
            Self(error.map_or_else(|unexpected| unexpected, PyErr::from_value))
        })
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}

#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| embed::main(arguments))
}

#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<String>, files: Vec<(String, Vec<u8>)>) -> String {
    py.detach(|| embed::run(&arguments, &files, &|_, _| ()))
}

#[pyfunction]
fn catalogue(tag: Option<&str>) -> Result<String, Raised> {
    Ok(embed::catalogue(tag)?)
}

#[pyfunction]
fn special<'py>(py: Python<'py>, name: &str, x: PyReadonlyArray1<f64>) -> PyResult<Array<'py>> {
    let function = name.parse::<Function>().map_err(|it| PyValueError::new_err(it.to_string()))?;
    let mut values = x.as_array().to_vec();
    py.detach(|| function.eval_slice(&mut values));
    Ok(PyArray1::from_vec(py, values))
}

#[pyclass(frozen)]
struct Solved(embed::Solved);

#[pymethods]
impl Solved {
    #[staticmethod]
    fn from_toml(py: Python<'_>, text: &[u8], name: &str) -> Result<Self, Raised> {
        Ok(Self(py.detach(|| embed::Solved::from_toml(text, name))?))
    }

    #[staticmethod]
    fn from_keys(py: Python<'_>, keys: &str) -> Result<Self, Raised> {
        Ok(Self(py.detach(|| embed::Solved::from_keys(keys))?))
    }

    #[staticmethod]
    fn from_catalogue(name: &str) -> Result<Self, Raised> {
        Ok(Self(embed::Solved::from_catalogue(name)?))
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
        Ok(PyArray1::from_vec(py, py.detach(|| self.0.samples())?))
    }

    fn states_at<'py>(
        &self,
        py: Python<'py>,
        times: PyReadonlyArray1<f64>,
    ) -> Result<Array<'py>, Raised> {
        let times = times.as_array().to_vec();
        Ok(PyArray1::from_vec(py, py.detach(|| self.0.states_at(&times))?))
    }

    fn events(&self, py: Python<'_>) -> Result<String, Raised> {
        Ok(py.detach(|| self.0.events())?)
    }

    fn golden(&self, py: Python<'_>) -> Result<String, Raised> {
        Ok(py.detach(|| self.0.golden())?)
    }

    fn judge(
        &self,
        py: Python<'_>,
        claim: &str,
        is_shared: bool,
        engine: Py<PyAny>,
    ) -> Result<String, Raised> {
        let engine = |hz: f64| {
            let step = Python::attach(|py| engine.call1(py, (hz,))).map_err(Raised)?;
            Ok(Box::new(move |state: &[f64], dt: f64| {
                Python::attach(|py| {
                    step.call1(py, (PyArray1::from_slice(py, state), dt))?.extract(py)
                })
                .map_err(Raised)
            }) as Step<Raised>)
        };
        py.detach(|| embed::judge(&self.0, claim, is_shared, engine))
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Solved, catalogue, main, run, special};
}
