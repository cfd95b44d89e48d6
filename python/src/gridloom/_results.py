"""Opens the tables of a result as pandas frames."""

from __future__ import annotations

import json
import math
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ._command import Error, StrPath

if TYPE_CHECKING:
    import pandas

_FORMAT_VERSION = 2


class TemporaryFolder(str):
    """The path of a folder that is removed once nothing refers to it. It is text, as a frame's attrs must be to be saved."""

    def __new__(cls) -> Self:
        folder = super().__new__(cls, tempfile.mkdtemp(prefix="gridloom-"))
        weakref.finalize(folder, _remove, str(folder), os.getpid())
        return folder

    def remove(self) -> None:
        _remove(self, os.getpid())

    def __deepcopy__(self, memo: object) -> Self:  # pandas copies attrs into each derived frame
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # and not a fork of it
        shutil.rmtree(folder, ignore_errors=True)


class Summary(Mapping[str, Any]):
    """A run's row of the runs table. A figure that does not apply is None."""

    def __init__(self, row: Mapping[str, Any], folder: str | None) -> None:
        self._row = row
        self._folder = folder

    def __getitem__(self, column: str) -> Any:
        return self._row[column]

    def __iter__(self) -> Iterator[str]:
        return iter(self._row)

    def __len__(self) -> int:
        return len(self._row)

    def __repr__(self) -> str:
        return "Summary(" + ", ".join(f"{column}={value!r}" for column, value in self.items() if value is not None) + ")"


def folder_of(result: Summary | pandas.DataFrame | StrPath) -> str:
    if isinstance(result, str | os.PathLike):
        return os.path.abspath(result)
    folder = result._folder if isinstance(result, Summary) else result.attrs.get("folder")
    if not isinstance(folder, str):
        raise Error("this run kept no tables; give it trace=True or out=" if isinstance(result, Summary) else "this frame is not one that sweep returned")
    return folder


def table(result: Summary | pandas.DataFrame | StrPath, name: str, *, columns: Sequence[str] | None = None, run_id: int | None = None) -> pandas.DataFrame:
    """A table of what run or sweep returned, or of a result's folder, in order of run_id.

    Columns of whole numbers or booleans that may be null have pandas' nullable types. A null figure or text is NaN.
    """
    # Not at the top: a process that only serves a broker should start quickly.
    import pandas
    import pyarrow
    import pyarrow.dataset

    files = _files(Path(folder_of(result)), name)
    try:
        schema = pyarrow.unify_schemas([pyarrow.dataset.dataset(file).schema for file in files])
        if unknown := [column for column in columns or () if column not in schema.names]:
            raise Error(f"the table {name} has no column {unknown[0]!r}, but {', '.join(schema.names)}")
        rows = pyarrow.dataset.dataset(files, schema=schema).to_table(
            columns=None if columns is None else list(dict.fromkeys(["run_id", *columns])),
            filter=None if run_id is None else pyarrow.dataset.field("run_id") == run_id,
        )
    except (OSError, pyarrow.ArrowException) as cause:
        raise Error(f"cannot read the table {name}: {cause}") from None
    rows = rows.sort_by("run_id")
    # The schema decides, so that a column has one type whether or not this result has nulls in it.
    required = {pyarrow.string(): pandas.StringDtype(na_value=math.nan)}
    nullable = required | {pyarrow.int32(): pandas.Int32Dtype(), pyarrow.int64(): pandas.Int64Dtype(), pyarrow.bool_(): pandas.BooleanDtype()}
    return pandas.DataFrame({field.name: rows[field.name].to_pandas(types_mapper=(nullable if field.nullable else required).get) for field in rows.schema})


def _files(folder: Path, name: str) -> list[str]:
    """A part counts once its file of runs is there. Other files in a table's folder are the user's, or a killed sweep's."""
    try:
        manifest = json.loads((folder / "manifest.json").read_bytes())
        version = manifest["format_version"]
    except (OSError, ValueError, LookupError, TypeError):
        raise Error(f"{folder}: there is no result here: it has no manifest.json of simrun's") from None
    if version not in range(1, _FORMAT_VERSION + 1):
        raise Error(f"{folder}: it has format version {version}, and this package reads up to {_FORMAT_VERSION}")
    parts = sorted(part.name for part in folder.glob("runs/*.parquet"))
    if not parts:
        raise Error(f"{folder}: no run has finished yet")
    tables = sorted(kept.name for kept in folder.iterdir() if (kept / parts[0]).exists())
    if name not in tables:
        hint = "" if manifest.get("trace") else "; sweep with trace=True to keep the others too"
        raise Error(f"{folder}: it has no table {name!r}, but {', '.join(tables)}{hint}")
    return [str(folder / name / part) for part in parts]
