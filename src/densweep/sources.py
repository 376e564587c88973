"""Digests of source code, so that caches follow edits but not time stamps or a moved checkout."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent


@cache
def source_digest(*patterns: str, root: Path = PACKAGE) -> str:
    """A short hash of the files under `root` that match the glob patterns."""
    digest = hashlib.sha256()
    for pattern in patterns:
        paths = sorted(root.glob(pattern))
        if not paths:
            raise FileNotFoundError(f"no source file matches {root / pattern}")
        for path in paths:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
