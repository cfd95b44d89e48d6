"""Sums up the code and state that an object can reach, so that a sweep is resumed only with the same broker.

A pickle will not do: it differs between two runs of one script, and holds only the names of what can be imported.
"""

import copyreg
import dis
import functools
import hashlib
import importlib.util
import os
import secrets
import site
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, GetSetDescriptorType, MappingProxyType, MemberDescriptorType, ModuleType
from typing import Any

# Attributes that say where something was written or hold caches, and not what it does.
_INCIDENTAL = {"__builtins__", "__cached__", "__loader__", "__spec__", "__warningregistry__", "__firstlineno__", "__slotnames__", "_abc_impl"}


class Fingerprint:
    """The user's own classes, functions and modules count by their content, and installed ones by name and version."""

    def __init__(self, root: object) -> None:
        self.source_files: set[str] = set()
        self.obstacle: str | None = None
        self._hash = hashlib.sha256(sys.version.encode())
        self._seen: dict[int, tuple[int, object]] = {}  # it holds each object, so that no id is used twice
        try:
            self._add(root)
            self.digest = self._hash.hexdigest()
        except Exception as cause:  # noqa: BLE001 - whatever cannot be read may have changed
            self.obstacle = str(cause)
            self.digest = "unknown-" + secrets.token_hex(16)

    def _write(self, tag: str, content: bytes = b"") -> None:
        self._hash.update(f"{tag} {len(content)} ".encode())
        self._hash.update(content)

    def _add(self, value: Any) -> None:
        kind = type(value)
        if value is None or value is ... or kind in (bool, int, float, complex):
            self._write(repr(value))
        elif kind is str or isinstance(value, Path):
            self._add_text(str(value))
        elif kind in (bytes, bytearray):
            self._write("bytes", value)
        elif kind is tuple:  # whether equal tuples are one object is up to the compiler
            self._add_all("tuple", *value)
        elif kind in (set, frozenset):  # their order differs from process to process
            self._add_all("set", *sorted(self._apart(item) for item in value))
        elif id(value) in self._seen:
            self._write(f"again {self._seen[id(value)][0]}")
        else:
            self._seen[id(value)] = len(self._seen), value
            self._add_all(kind.__name__, *self._parts(value))

    def _add_all(self, tag: str, *parts: object) -> None:
        self._write(f"{tag} {len(parts)}")
        for part in parts:
            self._add(part)

    def _apart(self, item: object) -> str:
        """The digest of an item by itself, whatever came before it in its set."""
        outer, known = self._hash, len(self._seen)
        self._hash = hashlib.sha256()
        self._add(item)
        while len(self._seen) > known:
            self._seen.popitem()
        self._hash, inner = outer, self._hash
        return inner.hexdigest()

    def _add_text(self, text: str) -> None:
        self._write("text", text.encode(errors="backslashreplace"))
        if "." in text and os.path.isfile(text):  # the broker may read it
            with open(text, "rb") as file:
                self._write("file", hashlib.file_digest(file, "sha256").digest())

    def _parts(self, value: Any) -> Iterator[object]:
        if type(value) is list:
            yield from value
        elif type(value) in (dict, MappingProxyType):
            yield from value.items()
        elif isinstance(value, ModuleType):
            yield _release(value.__name__) or _attributes(value)  # among which is its __file__
        elif isinstance(value, type | FunctionType) and _release(value.__module__) and _is_importable(value):
            yield from (_release(value.__module__), value.__qualname__)
        elif isinstance(value, type):
            yield from (value.__name__, type(value), value.__bases__, _attributes(value), _imported_file(value))
        elif isinstance(value, FunctionType):
            yield from (value.__code__, value.__defaults__, value.__kwdefaults__, vars(value), _imported_file(value))
            yield [cell.cell_contents for cell in value.__closure__ or ()]
            yield _release(value.__globals__.get("__name__")) or list(_reached(value.__code__, value.__globals__))
        elif isinstance(value, CodeType):
            self.source_files.add(value.co_filename)
            yield from (value.co_code, value.co_consts, value.co_names, value.co_varnames, value.co_exceptiontable)
            yield from (value.co_flags, value.co_argcount, value.co_kwonlyargcount)
        elif isinstance(value, property):
            yield from (value.fget, value.fset, value.fdel)
        elif isinstance(value, functools.cached_property):
            yield value.func
        elif isinstance(value, staticmethod | classmethod) or type(value).__name__ == "_lru_cache_wrapper":
            yield value.__wrapped__
        elif not isinstance(value, GetSetDescriptorType | MemberDescriptorType):
            reduce = copyreg.dispatch_table.get(type(value))
            reduced = reduce(value) if reduce else value.__reduce_ex__(4)
            if isinstance(reduced, str):
                yield from (_release(getattr(value, "__module__", None)), reduced)
            else:
                yield from (list(part) if isinstance(part, Iterator) else part for part in reduced)


def _attributes(owner: type | ModuleType) -> list[tuple[str, object]]:
    return [(name, value) for name, value in vars(owner).items() if name not in _INCIDENTAL]


def _reached(code: CodeType, namespace: dict[str, Any]) -> Iterator[object]:
    """The global variables that code reads, and the modules that it imports."""
    for instruction in dis.get_instructions(code):
        name = instruction.argval
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME") and name in namespace:
            yield name, namespace[name]
        elif instruction.opname == "IMPORT_NAME":
            yield _release(name) or __import__(name, fromlist=code.co_names)  # which has any submodule that is imported from it
        elif isinstance(name, CodeType):
            yield from _reached(name, namespace)


def _is_importable(value: type | FunctionType) -> bool:
    """False for one that a library has made for the user, such as a decorator's wrapper."""
    if isinstance(value, type) and value.__module__ == "builtins":
        return True
    found: object = sys.modules.get(value.__module__)
    for name in value.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is value


def _imported_file(value: type | FunctionType) -> str | None:
    """The process that serves a broker imports it afresh, so it counts even if it has been edited since this process did."""
    return None if value.__module__ == "__main__" else getattr(sys.modules.get(value.__module__), "__file__", None)


@functools.cache
def _release(module: str | None) -> str | None:
    """Tells an installed module from its other versions. None for the user's own."""
    package = (module or "").partition(".")[0]
    if package in sys.stdlib_module_names:
        return module
    if package == __package__:
        return f"{module} {hashlib.sha256(b''.join(file.read_bytes() for file in sorted(Path(__file__).parent.glob('*.py')))).hexdigest()}"
    if package in ("", "__main__") or package in sys.modules and not getattr(sys.modules[package], "__spec__", None):
        return None
    spec = importlib.util.find_spec(package)
    places = [] if spec is None else [Path(place) for place in ([spec.origin] if spec.origin else spec.submodule_search_locations or ())]
    libraries = [sysconfig.get_path("purelib"), sysconfig.get_path("platlib"), site.getusersitepackages(), *site.getsitepackages()]
    if not places or not all(any(place.is_relative_to(library) for library in libraries) for place in places):
        return None
    # The time also changes when a package under development is installed again with the same version.
    return f"{module} {[place.stat().st_mtime_ns for place in places]}"
