//! Python's values as TOML, for a rig that is built in code.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt, PyMapping, PyString};
use toml_edit::{Key, Value};

/// A rig needs far fewer levels. A list that holds itself would have no end.
const MAX_NESTING: usize = 32;

/// The TOML for a number, a text, a sequence or a mapping.
#[pyfunction]
pub fn toml_value(value: &Bound<'_, PyAny>) -> PyResult<String> {
    Ok(convert(value, 0)?.to_string())
}

/// `name` as a key, in quotes if it needs them.
#[pyfunction]
pub fn toml_key(name: &str) -> String {
    Key::new(name).to_string()
}

fn convert(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Value> {
    if depth > MAX_NESTING {
        return Err(PyValueError::new_err(
            "the value is nested too deeply for a rig",
        ));
    }
    if let Ok(plain) = value.call_method0("tolist") {
        convert(&plain, depth + 1)
    } else if let Ok(path) = value.call_method0("__fspath__") {
        convert(&path, depth + 1)
    } else if value.is_instance_of::<PyBool>() {
        Ok(value.extract::<bool>()?.into())
    } else if value.is_instance_of::<PyInt>() {
        Ok(value.extract::<i64>()?.into())
    } else if value.is_instance_of::<PyString>() {
        Ok(value.extract::<String>()?.into())
    } else if let Ok(number) = value.extract::<f64>() {
        Ok(number.into())
    } else if let Ok(mapping) = value.cast::<PyMapping>() {
        let items: Vec<(String, Bound<'_, PyAny>)> =
            (mapping.items()?.extract()).map_err(|_| {
                PyTypeError::new_err(
                    "a rig's dicts have names for keys; write keyframes as [[seconds, value], ...]",
                )
            })?;
        let given = items.into_iter().filter(|(_, item)| !item.is_none());
        given
            .map(|(key, item)| Ok((key, convert(&item, depth + 1)?)))
            .collect()
    } else if let Ok(items) = value.try_iter() {
        items.map(|item| convert(&item?, depth + 1)).collect()
    } else {
        Err(PyTypeError::new_err(format!(
            "a rig cannot hold {}; use numbers, texts, lists and dicts",
            value.repr()?
        )))
    }
}
