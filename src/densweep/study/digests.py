"""Digests for rules' params. Snakemake by itself notices neither edited modules nor old files."""

import ast
import hashlib
from functools import cache
from pathlib import Path

from densweep.sources import PACKAGE, digest_files


@cache
def code_digest(script: Path) -> str:
    """Covers a script, every module that it can import from the package, and their templates."""
    found, unread = {script}, [script]
    while unread:
        new = imported_by(unread.pop()) - found
        found |= new
        unread += new
    return digest_files([script, *sorted(found - {script})])


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def imported_by(source: Path) -> set[Path]:
    if source.suffix != ".py":
        return set()
    modules = []
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    ours = [name.split(".")[1:] for name in modules if name.startswith(f"{PACKAGE.name}.")]
    paths = {PACKAGE.joinpath(*parts).with_suffix(".py") for parts in ours}
    # A module's templates lie in the folder beside it that is named after it.
    templates = source.with_name(f"{source.stem}_templates").glob("*")
    return {path for path in (*paths, *templates) if path.is_file()}
