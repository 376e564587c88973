"""Which format a file has, by its name, and its bytes without compression."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, Any

from densweep.errors import InputError

_READ = {
    "Parquet": ".parquet .pq .parq",
    "Arrow": ".feather .arrow .arrows .ipc",
    "NumPy": ".npy",
    "sparse": ".npz",
    "JSON": ".json .jsonl .ndjson .geojson .geojsonl",
    "workbook": ".xlsx .xlsm .xlsb .xls .ods",
}
_NOT_READ = {
    "SPSS": ".sav .zsav .por",
    "Stata": ".dta",
    "SAS": ".sas7bdat .xpt",
    "R": ".rds .rda .rdata",
    "MATLAB": ".mat",
    "pickle": ".pkl .pickle .joblib",
    "HDF5": ".h5 .hdf .hdf5 .h5ad .loom",
    "NetCDF": ".nc",
    "Matrix Market": ".mtx",
    "ARFF": ".arff",
    "Avro": ".avro",
    "ORC": ".orc",
    "database": ".sqlite .sqlite3 .db .duckdb .mdb .accdb .dbf .sql",
    "PDF": ".pdf",
    "document": ".docx .doc .odt .rtf .pptx .ipynb",
    "Apple Numbers": ".numbers",
    "HTML": ".html .htm",
    "XML": ".xml",
    "YAML": ".yaml .yml",
    "map": ".shp .gpkg .kml .kmz .gpx",
    "image": ".png .jpg .jpeg .gif .tif .tiff .svg",
    "archive": ".tar .tgz .7z .rar",
}
UNPACKING_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_ALWAYS_UNPACKED_BYTES, _MOST_GROWTH = 2**29, 100
_BLOCK_BYTES = 2**24


def _open_zstd(path: Path) -> Any:
    import pyarrow as pa

    return pa.input_stream(path, compression="zstd")


_OPENERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstd,
}


def format_of(suffix: str) -> str:
    """An ending that we do not know means text."""
    for name, suffixes in _NOT_READ.items():
        if suffix in suffixes.split():
            raise InputError(
                f"densweep does not read {name} files ({suffix}); save the table as CSV or Parquet"
            )
    return next((name for name, suffixes in _READ.items() if suffix in suffixes.split()), "text")


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in (*_OPENERS, ".zip")


@contextmanager
def opened(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """The ending and the bytes of the file, or of the one that is compressed in it."""
    suffix = path.suffix.lower()
    if suffix == ".zip":
        with zipfile.ZipFile(path) as archive, _only_member(archive) as file:
            yield PurePath(file.name).suffix.lower(), file
    elif suffix in _OPENERS:
        with _OPENERS[suffix](path) as file:
            yield PurePath(path.stem).suffix.lower(), file
    else:
        with path.open("rb") as file:
            yield suffix, file


def content_of(path: Path) -> tuple[str, bytes]:
    """As `opened`, with all the bytes read."""
    limit = max(_ALWAYS_UNPACKED_BYTES, _MOST_GROWTH * path.stat().st_size)
    try:
        with opened(path) as (suffix, file):
            format_of(suffix)
            if not is_compressed(path):
                return suffix, file.read()
            blocks = []
            while block := file.read(_BLOCK_BYTES):
                blocks.append(block)
                if sum(map(len, blocks)) > limit:
                    raise InputError(f"it unpacks to over {limit >> 20:,} MB; unpack it first")
            return suffix, b"".join(blocks)
    except UNPACKING_ERRORS as error:
        raise InputError(f"the file cannot be read: {error}") from None


def _only_member(archive: zipfile.ZipFile) -> IO[bytes]:
    names = [
        each.filename
        for each in archive.infolist()
        if not each.is_dir() and not PurePath(each.filename).name.startswith(".")
    ]
    if len(names) != 1:
        listed = ", ".join(names[:8]) or "nothing"
        raise InputError(f"the archive must hold one file, but holds {listed}; unpack it first")
    try:
        return archive.open(names[0])
    except RuntimeError as error:  # a password, or a rare kind of compression
        raise InputError(f"the archive cannot be read: {error}") from None


def files_in(folder: Path) -> list[Path]:
    """The files of an export, with part-2 before part-10, and without marks such as _SUCCESS."""

    def is_data(path: Path) -> bool:
        parts = path.relative_to(folder).parts
        return path.is_file() and all(part[0] not in "._" or "=" in part for part in parts)

    def order(path: Path) -> str:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix())

    return sorted(filter(is_data, folder.rglob("*")), key=order)


def is_parquet(path: Path) -> bool:
    """Hive and Athena give their files no ending."""
    if path.suffix:
        return path.suffix.lower() in _READ["Parquet"].split()
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"
