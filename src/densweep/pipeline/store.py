"""The files in which jobs pass typed results to each other, without pickle.

A .json file holds plain JSON. A .npz file holds a record of the package, such as a named tuple:
its arrays as they are, and the rest as JSON.
"""

import json
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

Stored = TypeVar("Stored")


def save(value: object, path: Path) -> None:
    if path.suffix == ".json":
        text = json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False)
        path.write_text(text + "\n", encoding="utf-8")
    else:
        arrays: list[np.ndarray] = []
        outline = json.dumps(_outline(value, arrays))
        np.savez(path, *arrays, outline=outline.encode())


def load(kind: type[Stored], path: Path) -> Stored:
    """What `save` wrote. `kind` only tells readers and the type checker what that was."""
    if path.suffix == ".json":
        return cast(Stored, json.loads(path.read_bytes()))
    with np.load(path) as arrays:
        return cast(Stored, _filled(json.loads(arrays["outline"].item()), arrays))


def load_optional(kind: type[Stored], path: Path | None) -> Stored | None:
    return None if path is None else load(kind, path)


def _outline(value: Any, arrays: list[np.ndarray]) -> Any:
    """JSON for `value`, in which each array is its place in `arrays`."""
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if _is_record(type(value)):
        names = [each.name for each in fields(value)] if is_dataclass(value) else value._fields
        content = [_outline(getattr(value, name), arrays) for name in names]
        return {"record": [type(value).__module__, type(value).__name__, content]}
    if isinstance(value, dict):
        return {"items": _outline(list(value.items()), arrays)}
    if isinstance(value, list | tuple):
        return [_outline(each, arrays) for each in value]
    return value.item() if isinstance(value, np.generic) else value


def _filled(outline: Any, arrays: Any) -> Any:
    match outline:
        case {"array": place}:
            return arrays[f"arr_{place}"]
        case {"record": [module, name, content]}:
            is_ours = module.startswith("densweep.")
            if not (is_ours and _is_record(kind := getattr(import_module(module), name))):
                raise ValueError(f"{module}.{name} is not a record of densweep")
            return kind(*_filled(content, arrays))
        case {"items": items}:
            return dict(_filled(items, arrays))
        case list():
            return [_filled(each, arrays) for each in outline]
    return outline


def _is_record(kind: type) -> bool:
    return is_dataclass(kind) or hasattr(kind, "_fields")
