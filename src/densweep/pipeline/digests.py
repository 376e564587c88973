"""Digests for rules' params. Snakemake by itself notices neither edited modules nor old files."""

import hashlib
import re
from functools import cache
from pathlib import Path

from densweep.sources import PACKAGE

# Parsing every module would add half a second to each start of Snakemake.
_IMPORT = re.compile(rf"^ *(?:from|import) {PACKAGE.name}\.([\w.]+)(?: import (\([^)]*|.*))?", re.M)


@cache
def code_digest(script: Path) -> str:
    """Covers a script, every module that it can import from the package, and their templates."""
    found, unread = {script}, [script]
    while unread:
        new = imported_by(unread.pop()) - found
        found |= new
        unread += new
    return hashlib.sha256(b"".join(sorted(map(_source_digest, found)))).hexdigest()[:16]


def file_digest(path: Path) -> str:
    """Of a file, or of the names and contents of a folder's files."""
    if not path.is_dir():
        status = path.stat()
        return _content_digest(path, (status.st_ino, status.st_size, status.st_ctime_ns))
    files = sorted(each for each in path.rglob("[!.]*") if each.is_file())
    listing = "".join(f"{file_digest(each)}  {each.relative_to(path)}\n" for each in files)
    return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()


@cache
def imported_by(source: Path) -> set[Path]:
    if source.suffix != ".py":
        return set()
    modules = []
    for module, names in _IMPORT.findall(source.read_text(encoding="utf-8")):
        modules += [module, *(f"{module}.{name}" for name in re.findall(r"\w+", names))]
    paths = {_modules()[module] for module in modules if module in _modules()}
    # A module's templates lie in the folder beside it that is named after it.
    templates = source.with_name(f"{source.stem}_templates").glob("*")
    return paths | {path for path in templates if path.is_file()}


@cache
def _modules() -> dict[str, Path]:
    paths = PACKAGE.rglob("*.py")
    return {".".join(path.relative_to(PACKAGE).with_suffix("").parts): path for path in paths}


@cache
def _source_digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


@cache
def _content_digest(path: Path, stamp: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
