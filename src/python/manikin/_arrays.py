"""Checks the arrays that users pass, and gives them the one layout that the native code reads."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._options import flags

Array = NDArray[np.float64]
Table = Union[ArrayLike, Mapping[str, ArrayLike]]

# Matrices are computed in float32, and this leaves room for a change of unit.
_LARGEST = 1e30


def real(value: object, name: str) -> NDArray[Any]:
    """`value` as an array of floats or integers. What is masked becomes NaN."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is not an array: {error}") from None
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    mask = getattr(value, "mask", None)
    return np.where(mask, np.nan, array) if isinstance(mask, np.ndarray) else array


def floats(value: object, name: str, shape: tuple[int, ...] | None = None) -> Array:
    """`value` as a C-contiguous array of finite float64, of this `shape` if one is given."""
    array = np.require(real(value, name), np.float64, ["C", "A"])
    if shape is not None and array.shape != shape:
        raise ValueError(f"{name} has the shape {array.shape}, and must have {shape}")
    if array.size and not (array.min() > -_LARGEST and array.max() < _LARGEST):
        index = np.unravel_index(np.argmin(abs(array) < _LARGEST), array.shape)
        place = f"{name}[{', '.join(map(str, index))}]" if index else name
        raise ValueError(f"{place} is {array[index]}; use finite numbers below 1e30")
    return array


def named_matrices(value: object, names: list[str]) -> tuple[list[str], Array]:
    """The names of the nodes, and their matrices, with or without an axis for frames. These may hold NaN."""
    if isinstance(value, Mapping):
        names = texts(list(value), "the keys")
        each = [real(value[name], name) for name in names]
        if len({own.shape for own in each}) != 1 or each[0].shape[-2:] != (4, 4):
            raise ValueError("give every node (frames, 4, 4), or every node (4, 4)")
        value = np.stack(each, axis=-3)
    array, wanted = real(value, "the matrices"), (len(names), 4, 4)
    if array.shape[-3:] != wanted or array.ndim > 4:
        raise ValueError(
            f"the matrices have the shape {array.shape}, and must have {wanted}, perhaps after an axis for frames"
        )
    return names, np.array(array, np.float64, order="C")


def texts(value: Iterable[str], name: str) -> list[str]:
    items = [value] if isinstance(value, str) else list(value)
    if isinstance(value, (set, frozenset)):
        raise TypeError(f"{name} must be in order, so it cannot be a set")
    if not all(isinstance(item, str) for item in items):
        raise TypeError(f"{name} must be names, as a list of str")
    return items


class Columns(NamedTuple):
    """What a row holds: the values, and then perhaps a time, a base's position and a base's quaternion."""

    names: list[str] | None
    is_bare: bool
    words: list[str]
    has_time: bool = False
    has_position: bool = False
    has_quaternion: bool = False


def columns_of(
    names: Iterable[str] | None, layout: str | None, **options: object
) -> Columns:
    """`options` are those of `load` that apply to a table."""
    if layout not in (None, "named", "bare"):
        raise ValueError(f"layout cannot be {layout!r}; choose from named, bare")
    if names is not None and layout == "bare":
        raise ValueError("a bare layout has no names; leave one of the two out")
    return Columns(
        None if names is None else texts(names, "names"),
        layout == "bare",
        flags(options),
    )


def table(
    values: Any, names: Iterable[str] | None
) -> tuple[NDArray[Any], Iterable[str] | None]:
    """The numbers, with the columns on the last axis, and the columns' names if they have any."""
    if own := _named_columns(values):
        if names is not None:
            raise ValueError(
                "the columns have names of their own; select or rename them there, or pass a plain array"
            )
        names = texts(list(own), "the columns' labels")
        columns = [real(seconds(own[name]), f'the column "{name}"') for name in names]
        if len({column.shape for column in columns if column.ndim}) > 1:
            shapes = ", ".join(f"{n} {c.shape}" for n, c in zip(names, columns))
            raise ValueError(f"the columns differ in shape: {shapes}")
        values = np.stack(np.broadcast_arrays(*columns), axis=-1)
    array = real(values, "values")
    if array.ndim == 0:
        raise ValueError("values is one number, and must have one for each channel")
    return array, names


def seconds(value: Any) -> Any:
    """Durations as seconds, and dates as the seconds since the first. Anything else stays as it is."""
    kind = getattr(getattr(value, "dtype", None), "kind", "")
    if kind not in ("m", "M"):
        return value
    times = np.asarray(value, f"{kind}8[ns]")
    return (times - times.ravel()[:1] if kind == "M" else times) / np.timedelta64(
        1, "s"
    )


def _named_columns(values: Any) -> dict[Any, Any]:
    """Those of a dict, a structured array, or a table of pandas, Polars or Arrow. Numbers are no names."""
    if isinstance(values, (np.ndarray, np.void)):
        names = list(values.dtype.names or [])
    elif hasattr(values, "keys"):
        names = list(values.keys())
    else:
        names = list(getattr(values, "column_names", getattr(values, "columns", [])))
    if not any(isinstance(name, str) for name in names):
        return {}
    columns = {name: values[name] for name in names}
    # A DataFrame often has its times in its index.
    index = getattr(values, "index", None)
    if hasattr(values, "columns") and index is not None:
        is_time = index.dtype.kind in "mM" or index.name in ("time", "t", "timestamp")
        if is_time and not columns.keys() & {"time", "t", "timestamp"}:
            columns["time"] = index
    return columns


def rows_of(
    values: NDArray[Any],
    columns: Columns,
    times: object,
    position: object,
    quaternion: object,
) -> tuple[Array, Columns]:
    """One array of (rows, columns), with the times and the base after the values."""
    batch, parts = values.shape[:-1], [floats(values, "values")]
    if times is not None:
        parts.append(floats(seconds(times), "times", batch)[..., None])
    for given, name, width in (
        (position, "base_position", 3),
        (quaternion, "base_quaternion", 4),
    ):
        if given is not None:
            shape = (width,) if real(given, name).ndim == 1 else (*batch, width)
            parts.append(np.broadcast_to(floats(given, name, shape), (*batch, width)))
    rows = (
        np.ascontiguousarray(np.concatenate(parts, axis=-1)) if parts[1:] else parts[0]
    )
    return rows.reshape(math.prod(batch), rows.shape[-1]), columns._replace(
        has_time=times is not None,
        has_position=position is not None,
        has_quaternion=quaternion is not None,
    )
