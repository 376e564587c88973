"""A digest of all that Numba compiles into a kernel.

Numba notices an edit to a kernel's own file, but not one to a helper, a constant or a named tuple
in another. The digest is taken from the loaded code, so it stays true if a file is edited later.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from inspect import isclass, iscode, isfunction, ismodule
from typing import Any

import numpy as np


def fingerprint(kernel: Callable[..., Any], arguments: Sequence[Any], compiler: str) -> str:
    """`compiler` stands for whatever every kernel depends on."""
    facts = [compiler, *_field_names(tuple(arguments)), *_function_facts(kernel, set())]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def _field_names(value: Any) -> Iterator[object]:
    """Numba tells arguments apart by their types, and would miss that two fields changed places."""
    if isinstance(value, tuple):
        yield getattr(value, "_fields", ())
        for item in value:
            yield from _field_names(item)


def _function_facts(function: Any, seen: set[object]) -> Iterator[object]:
    if function not in seen:
        seen.add(function)
        enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
        parts = function.__code__, function.__defaults__, enclosed
        yield from _facts(parts, function.__globals__, seen)


def _facts(value: Any, scope: dict[str, Any], seen: set[object]) -> Iterator[object]:
    if iscode(value):
        yield value.co_code, value.co_names, value.co_varnames
        yield from _facts((value.co_consts, *_look_up(value.co_names, scope)), scope, seen)
    elif isfunction(value) and hasattr(value, "is_helper"):
        yield value.__module__, value.__name__
        yield from _function_facts(value, seen)
    elif isclass(value) and hasattr(value, "_field_defaults"):
        yield getattr(value, "_fields", ())
        yield from _facts(tuple(value._field_defaults.items()), scope, seen)
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", ())
        for item in value:
            yield from _facts(item, scope, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype.str, value.shape, value.tobytes()
    else:  # a library's function or type has a name, and a constant has a value
        yield getattr(value, "__name__", value)


def _look_up(names: Sequence[str], scope: dict[str, Any]) -> Iterator[Any]:
    """What the names may stand for: a global, or an attribute of a module such as `lanes.WIDTH`."""
    for name in names:
        if name in scope:
            yield scope[name]
            if ismodule(scope[name]):
                attributes = [other for other in names if other != name]
                yield from _look_up(attributes, vars(scope[name]))
