//! The values of a table's columns, between Python and Rust.

use chrono::{NaiveDateTime, Timelike};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::formats::Datum;

/// A list that holds itself would never end.
const NESTING_LIMIT: usize = 32;

/// A field of a table. pandas writes NaN for a missing one.
pub(super) fn field_from_python(value: &Bound<'_, PyAny>) -> PyResult<Datum> {
    match from_python(value, 0)? {
        Datum::Float(number) if number.is_nan() => Ok(Datum::Null),
        datum => Ok(datum),
    }
}

/// Only what can hold a grid keeps its type. Anything else becomes its text.
fn from_python(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Datum> {
    if let Ok(text) = value.cast::<PyString>() {
        return Ok(Datum::Text(text.to_string_lossy().into_owned()));
    }
    if value.is_none() {
        return Ok(Datum::Null);
    }
    if depth > NESTING_LIMIT {
        return Err(PyValueError::new_err(format!("lists nest deeper than the limit of {NESTING_LIMIT}")));
    }
    if value.is_exact_instance_of::<PyInt>() {
        return value.extract().map(Datum::Integer).or_else(|_| Ok(Datum::Decimal(value.to_string())));
    }
    if value.is_instance_of::<PyFloat>() {
        return value.extract().map(Datum::Float);
    }
    if let Ok(bytes) = value.cast::<PyBytes>() {
        return Ok(Datum::Bytes(bytes.as_bytes().to_vec()));
    }
    if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        let items = value.try_iter()?.map(|item| from_python(&item?, depth + 1));
        return items.collect::<PyResult<_>>().map(Datum::List);
    }
    if let Ok(object) = value.cast::<PyDict>() {
        let members =
            object.iter().map(|(key, member)| Ok((key.to_string(), from_python(&member, depth + 1)?)));
        return members.collect::<PyResult<_>>().map(Datum::Object);
    }
    if value.hasattr("tolist")? {
        return from_python(&value.call_method0("tolist")?, depth + 1);
    }
    let is_missing = value.get_type().name()? == "NAType";
    Ok(if is_missing { Datum::Null } else { Datum::Text(value.to_string()) })
}

fn to_python<'py>(py: Python<'py>, datum: &Datum) -> PyResult<Bound<'py, PyAny>> {
    let has_nanoseconds = |moment: &NaiveDateTime| !moment.nanosecond().is_multiple_of(1000);
    let converted = match datum {
        Datum::Null => Ok(py.None().into_bound(py)),
        Datum::Bool(value) => value.into_bound_py_any(py),
        Datum::Integer(number) => number.into_bound_py_any(py),
        Datum::Float(number) => number.into_bound_py_any(py),
        Datum::Decimal(digits) => number_from_digits(py, digits),
        Datum::Text(text) => text.into_bound_py_any(py),
        Datum::Bytes(bytes) => Ok(PyBytes::new(py, bytes).into_any()),
        Datum::Date(date) => date.into_bound_py_any(py),
        Datum::Time(time) => time.into_bound_py_any(py),
        // Python's own type stops at microseconds.
        Datum::DateTime(moment) | Datum::Instant(moment) if has_nanoseconds(moment) => {
            py.import("numpy")?.call_method1("datetime64", (moment.to_string(), "ns"))
        }
        Datum::DateTime(moment) => moment.into_bound_py_any(py),
        Datum::Instant(moment) => moment.and_utc().into_bound_py_any(py),
        Datum::Duration(duration) => duration.into_bound_py_any(py),
        Datum::List(items) => list_to_python(py, items).map(Bound::into_any),
        Datum::Object(members) => {
            let object = PyDict::new(py);
            for (key, member) in members {
                object.set_item(key, to_python(py, member)?)?;
            }
            Ok(object.into_any())
        }
    };
    // Python has no date after the year 9999, for one.
    converted.or_else(|_| datum.to_text().into_bound_py_any(py))
}

pub(super) fn list_to_python<'py>(py: Python<'py>, items: &[Datum]) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for item in items {
        list.append(to_python(py, item)?)?;
    }
    Ok(list)
}

/// An `int` for digits too many for a Rust integer, or else a `Decimal`.
fn number_from_digits<'py>(py: Python<'py>, digits: &str) -> PyResult<Bound<'py, PyAny>> {
    let is_long_integer = !digits.contains(['.', 'e', 'E']) && digits.parse::<i128>().is_err();
    if is_long_integer {
        return py.get_type::<PyInt>().call1((digits,));
    }
    py.import("decimal")?.call_method1("Decimal", (digits,))
}
