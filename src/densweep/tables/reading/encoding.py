"""From bytes to text."""

import re

from densweep.errors import InputError

_ENCODINGS = [
    *("utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *(f"cp{page}" for page in (1252, 1254, 1250, 1251, 1253, 1255, 1256, 1257, 932, 949, 950)),
    "gb18030",
]


def decode(content: bytes, encoding: str | None, notes: list[str]) -> str:
    if encoding is None and _has_few_nulls(content) and _is_utf8(content):
        encoding = "utf-8"
    if encoding is None:
        from charset_normalizer import from_bytes

        best = from_bytes(
            content, threshold=1, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        ).best()
        if best is None:
            raise InputError("the file is not text in any usual encoding; if it is, set `encoding`")
        encoding = best.encoding
        if not encoding.startswith("utf"):
            notes.append(
                f"The file was read as {encoding}. If its accents look wrong, set `encoding`."
            )
    try:
        text = content.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise InputError(f"the file is not {encoding} text ({error}); check `encoding`") from None
    if "\0" in text and not _has_few_nulls(text.encode()):
        raise InputError("the file is not text, and its ending names no other format that we read")
    return text.replace("\ufeff", "").removesuffix("\x1a")  # joined files have several marks


def _has_few_nulls(content: bytes) -> bool:
    """Text may be padded with some. UTF-16 and binary files have them throughout."""
    start = content[:65536]
    return 20 * len(re.findall(b"\0+", start)) <= len(start)


def _is_utf8(content: bytes) -> bool:
    return content.isascii() or len(content.decode(errors="ignore").encode()) == len(content)
