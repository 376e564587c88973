"""Sparse rows as a few hundred columns, since a study's tests and methods need full rows.

A truncated SVD gives the leading axes, and what lies off them is hashed into further columns.
Without that remainder, short texts would collapse onto their commonest words, and look like groups.
"""

from base64 import b64decode, b64encode
from typing import Any, NamedTuple, TypedDict

import numpy as np

from densweep.engine.sampling import SEED
from densweep.errors import InputError

_AXES, _HASHED = 100, 156
_MOST_COLUMNS = 10_000  # bounds the size of the model
_STORED = np.dtype("<f2")


class SavedReduction(TypedDict):
    width: int
    columns: str  # both in base64
    axes: str
    kept: float


class Reduction(NamedTuple):
    width: int
    columns: np.ndarray  # those on which the axes lie, ascending
    axes: np.ndarray  # a row for each of them, already rounded as it is stored
    kept: float  # the share of the rows' sum of squares that lies along the axes

    @property
    def reduced_width(self) -> int:
        return self.axes.shape[1] + _HASHED

    @staticmethod
    def fit(matrix: Any, are_directions: bool) -> "Reduction":
        from sklearn.preprocessing import normalize
        from sklearn.utils.extmath import randomized_svd
        from threadpoolctl import threadpool_limits

        if not matrix.count_nonzero():
            raise InputError("every value in the sparse vectors is 0")
        matrix = matrix / np.abs(matrix.data).max()
        matrix = normalize(matrix) if are_directions else matrix
        present, which = np.unique(matrix.indices, return_inverse=True)
        squares = np.bincount(which, matrix.data**2)
        columns = np.sort(present[np.argsort(-squares, kind="stable")[:_MOST_COLUMNS]])
        some = _only(matrix, columns)
        with threadpool_limits(1, "blas"):
            _, lengths, axes = randomized_svd(some, _AXES, n_iter=4, random_state=SEED)
        kept = float((lengths**2).sum() / squares.sum())
        return Reduction(matrix.shape[1], columns, axes.T.astype(_STORED), kept)

    def apply(self, matrix: Any) -> np.ndarray:
        """A row's result depends on that row alone."""
        from scipy import sparse

        axes, entries = self.axes.astype(np.float64), matrix.tocoo()
        on_axes = _only(matrix, self.columns) @ axes
        places, signs = _hashed(entries.col)
        hashed = sparse.coo_array(
            (signs * entries.data, (entries.row, places)), (len(on_axes), _HASHED)
        )
        places, signs = _hashed(self.columns)
        hashed_axes = np.zeros((_HASHED, axes.shape[1]))
        np.add.at(hashed_axes, places, signs[:, None] * axes)
        # Unlike BLAS, einsum rounds a row in the same way wherever it stands.
        remainder = hashed.toarray() - np.einsum("ra,ha->rh", on_axes, hashed_axes)
        return np.hstack([on_axes, remainder])

    def to_json(self) -> SavedReduction:
        columns, axes = self.columns.astype("<i8").tobytes(), self.axes.tobytes()
        return {
            "width": self.width,
            "columns": b64encode(columns).decode(),
            "axes": b64encode(axes).decode(),
            "kept": self.kept,
        }

    @staticmethod
    def from_json(saved: SavedReduction) -> "Reduction":
        columns = np.frombuffer(b64decode(saved["columns"]), "<i8")
        axes = np.frombuffer(b64decode(saved["axes"]), _STORED).reshape(len(columns), -1)
        return Reduction(saved["width"], columns, axes, saved["kept"])


def _hashed(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A place and a sign for each column, which keep dot products right on average."""
    from sklearn.utils import murmurhash3_32

    hashes = murmurhash3_32(columns.astype(np.int32), positive=True)
    return hashes // 2 % _HASHED, 1.0 - 2 * (hashes % 2)


def _only(matrix: Any, columns: np.ndarray) -> Any:
    """SciPy's own indexing would take memory for every column of the matrix."""
    from scipy import sparse

    entries = matrix.tocoo()
    places = columns.searchsorted(entries.col)
    is_read = columns.take(places, mode="clip") == entries.col
    where = entries.row[is_read], places[is_read]
    return sparse.csr_array((entries.data[is_read], where), (matrix.shape[0], len(columns)))
