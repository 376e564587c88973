"""The `methods` key of the configuration."""

import json
from typing import Any

from densweep.errors import InputError
from densweep.methods.shared.registry import NAMES, require_known

Parameters = dict[str, Any]  # a method's own, by name
Methods = str | list[str] | dict[str, Parameters]


def checked_methods(given: Any) -> Methods:
    """All, none, some names, or names with their parameters. A command line gives text."""
    if given in ("all", "none"):
        return given
    if isinstance(given, str):
        is_json = given.lstrip().startswith(("{", "["))
        given = _from_json(given) if is_json else [name.strip() for name in given.split(",")]
    if not isinstance(given, list | tuple | dict):
        raise InputError(f"expected all, none or the names of methods, not {given!r}")
    for name in given:
        require_known(name)
    if not isinstance(given, dict):
        return list(dict.fromkeys(given))
    for name, parameters in given.items():
        if not isinstance(parameters, dict | None):
            raise InputError(f"{name} takes parameters with values, not {parameters!r}")
        require_known(name, parameters or ())
    return {name: parameters or {} for name, parameters in given.items()}


def _from_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise InputError(f'expected JSON such as {{"pam": {{"k": 3}}}} ({error})') from None


def compared(methods: Methods) -> dict[str, Parameters]:
    """The methods to run, with their given parameters. DBSCAN is in every comparison."""
    names = NAMES if methods == "all" else [] if methods == "none" else methods
    given = methods if isinstance(methods, dict) else {}
    return {name: given.get(name, {}) for name in ["dbscan", *names]} if names else {}
