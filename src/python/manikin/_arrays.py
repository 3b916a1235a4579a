"""Checks the arrays that users pass, and gives them the one layout that the native code reads."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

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


def for_each_row(value: object, name: str, rows: int, *shape: int) -> Array:
    """A flat copy of `value`, with numbers of this `shape` for each row. None gives no numbers."""
    if value is None:
        return np.empty(0)
    if shape and np.shape(real(value, name)) == shape:
        value = np.broadcast_to(real(value, name), (rows, *shape))
    return floats(value, name, (rows, *shape)).flatten()


def named_matrices(value: object, names: list[str]) -> tuple[list[str], Array]:
    """The names of the nodes, and their matrices as (frames, nodes, 16). These may hold NaN."""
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
    return names, np.array(array, np.float64, order="C").reshape(-1, len(names), 16)


def texts(value: str | Sequence[str], name: str) -> list[str]:
    items = [value] if isinstance(value, str) else list(value)
    if isinstance(value, (set, frozenset)):
        raise TypeError(f"{name} must be in order, so it cannot be a set")
    if not all(isinstance(item, str) for item in items):
        raise TypeError(f"{name} must be names, as a list of str")
    return items


def table(
    values: Any, names: Sequence[str] | None, layout: str | None
) -> tuple[NDArray[Any], list[str] | bool]:
    """The numbers, with the columns on the last axis; and the columns' names, or else whether they are bare."""
    if layout not in (None, "named", "bare"):
        raise ValueError(f"layout cannot be {layout!r}; choose from named, bare")
    if own := _column_names(values):
        columns = [real(values[name], name) for name in own]
        if len({column.shape for column in columns if column.ndim}) > 1:
            shapes = ", ".join(f"{n} {c.shape}" for n, c in zip(own, columns))
            raise ValueError(f"the columns differ in shape: {shapes}")
        values = np.stack(np.broadcast_arrays(*columns), axis=-1)
        names = own if names is None else names
    if names is not None and layout == "bare":
        raise ValueError("a bare layout has no names; leave one of the two out")
    array = real(values, "values")
    if array.ndim == 0:
        raise ValueError("values is one number, and must have one for each channel")
    return array, layout == "bare" if names is None else texts(names, "names")


def _column_names(values: Any) -> list[str]:
    """The names in a dict, a structured array, or a table of pandas, Polars or Arrow."""
    if isinstance(values, (np.ndarray, np.void)):
        names = list(values.dtype.names or [])
    elif hasattr(values, "keys"):
        names = list(values.keys())
    else:
        names = list(getattr(values, "column_names", getattr(values, "columns", [])))
    return names if all(isinstance(name, str) for name in names) else []
