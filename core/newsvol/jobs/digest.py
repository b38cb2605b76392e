"""A digest of a value's content, which is the same in every process and however the value came to be.

A pickle will not do: it varies with which objects are shared, the order of sets, cached properties and the
buffers that a slice lies in.
"""

import datetime
import hashlib
import pickle
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from types import BuiltinFunctionType, FunctionType
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import BaseModel
from scipy.sparse import csr_matrix

_PLAIN = (type(None), bool, int, float, str, bytes, range, slice, datetime.date, datetime.tzinfo, np.generic)


def digest(value: object) -> str:
    """Raises `TypeError` for a value whose content it cannot see, such as a closure."""
    hashed = hashlib.sha256()
    for piece in _pieces(value):
        hashed.update(len(piece).to_bytes(8))
        hashed.update(piece)
    return hashed.hexdigest()


def _pieces(value: Any) -> Iterator[Any]:
    """Runs of bytes, from which the value could be rebuilt."""
    yield f"{type(value).__module__}.{type(value).__qualname__}".encode()
    if isinstance(value, _PLAIN):
        yield ascii(value).encode()
    elif isinstance(value, np.ndarray):
        yield from _numbers(value)
    elif isinstance(value, pd.arrays.ArrowStringArray):
        yield from _strings(pa.array(value))
    else:
        parts = _parts(value)
        yield len(parts).to_bytes(8)
        for part in parts:
            yield from _pieces(part)


def _parts(value: Any) -> list[Any]:
    match value:
        case list() | tuple():
            return list(value)
        case dict():
            return list(value.items())
        case set() | frozenset():
            return sorted(value)
        case BaseModel():
            return list(vars(value).items())
        case pd.DataFrame():
            return [value.index, *((name, _column(column)) for name, column in value.items())]
        case pd.Series():
            return [value.name, value.index, _column(value)]
        case pd.Index():
            return [value.name, _column(value)]
        case csr_matrix():
            return [value.shape, value.data, value.indices, value.indptr]
        case FunctionType() | BuiltinFunctionType() if "<" not in value.__qualname__:
            return [value.__module__, value.__qualname__]
        case _ if is_dataclass(value):
            return [getattr(value, field.name) for field in fields(value)]
    raise TypeError(f"cannot digest a {type(value).__qualname__}")


def _column(column: pd.Series | pd.Index) -> tuple[object, ...]:
    values, kind = column.array, str(column.dtype)
    if isinstance(values, pd.Categorical):
        return kind, values.categories, values.ordered, values.codes
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        return kind, values.asi8
    return kind, values if isinstance(values, pd.arrays.ArrowStringArray) else column.to_numpy()


def _numbers(array: np.ndarray) -> Iterator[Any]:
    # The order in memory decides how sums round.
    by_column = array.flags.f_contiguous and not array.flags.c_contiguous
    yield f"{array.dtype} {array.shape} {by_column}".encode()
    flat = np.ascontiguousarray(array.T if by_column else array).reshape(-1)
    if array.dtype != object:
        yield flat.view(np.uint8)
    elif pd.api.types.infer_dtype(flat, skipna=False) == "string":
        yield from _strings(pa.array(flat, pa.large_string()))
    else:
        yield pickle.dumps(flat.tolist())


def _strings(texts: pa.Array | pa.ChunkedArray) -> Iterator[Any]:
    """However they are cut into chunks."""
    lengths, characters = hashlib.sha256(), hashlib.sha256()
    for chunk in filter(len, texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts]):
        _, offsets, data = chunk.cast(pa.large_string()).buffers()
        ends = np.frombuffer(offsets, np.int64, len(chunk) + 1, 8 * chunk.offset)
        lengths.update(np.where(chunk.is_null(), ~np.diff(ends), np.diff(ends)).data)
        characters.update(memoryview(data or b"")[ends[0] : ends[-1]])
    yield lengths.digest() + characters.digest()
