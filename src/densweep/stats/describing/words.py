"""The words that tell a cluster's texts from the others, in any language that spaces its words."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array
from scipy.special import kl_div

from densweep.engine.hierarchy import NOISE

# Marks are vowels in many scripts, and Persian and Indic words hold joiners.
_BETWEEN_WORDS = r"[^\pL\pM\pN'\x{2019}\x{200c}\x{200d}]+"
_QUOTES = "'\u2019"
_CHANCE = 0.05  # at most, that a cluster gets any word if the texts have nothing to do with it


class Word(NamedTuple):
    word: str
    share: float  # of the cluster's texts that hold it
    share_elsewhere: float  # of the other texts, those of noise rows included


def distinctive_words(
    texts: Iterable[str | None], labels: np.ndarray, count: int = 5
) -> list[list[Word]]:
    """For each cluster, up to `count` words in lower case, the most telling first.

    Words rank by the Poisson divergence of their share in the cluster from that elsewhere. It is
    near 0 for a word that is common everywhere, so no list of stop words is needed. A word must
    also be more common than chance allows, so a cluster may get none.
    """
    holds, vocabulary = _words_by_row(texts)
    found: list[list[Word]] = [[] for _ in range(labels.max(initial=NOISE) + 1)]
    has_text = np.diff(holds.indptr) > 0
    rows = np.flatnonzero(has_text & (labels != NOISE))
    members = csr_array((np.ones(len(rows)), (labels[rows], rows)), (len(found), len(labels)))
    counts = (members @ holds).tocoo()
    (cluster, word), inside = counts.coords, counts.data
    size, total = members.sum(axis=1)[cluster], holds.sum(axis=0)[word]
    texts_in_all = np.count_nonzero(has_text)
    share, elsewhere = inside / size, (total - inside) / np.maximum(texts_in_all - size, 1)

    # Chernoff's bound on the chance of so many, shared out among the words that could reach it.
    overall = total / texts_in_all
    surprise = size * (kl_div(share, overall) + kl_div(1 - share, 1 - overall))
    repeated = max(int(np.count_nonzero(holds.sum(axis=0) > 1)), 1)
    is_telling = (share > overall) & (inside > 1) & (surprise > np.log(repeated / _CHANCE))
    # Half a text more keeps a word that is absent elsewhere from scoring without bound.
    scores = kl_div(share, (total - inside + 0.5) / (texts_in_all - size + 1))

    telling = np.flatnonzero(is_telling)
    for at in telling[np.lexsort([word[telling], -scores[telling]])]:
        if len(words := found[cluster[at]]) < count:
            words.append(Word(vocabulary[word[at]].as_py(), float(share[at]), float(elsewhere[at])))
    return found


def _words_by_row(texts: Iterable[str | None]) -> tuple[csr_array, pa.Array]:
    """A 1 for each row and each word that it holds, and the words in order of appearance."""
    column = pa.array(pd.Series(texts, dtype="string[python]"), pa.large_string())
    split = pc.split_pattern_regex(pc.utf8_lower(pc.utf8_normalize(column, "NFC")), _BETWEEN_WORDS)
    words = pc.utf8_trim(pc.list_flatten(split), _QUOTES)
    is_word = pc.not_equal(words, "")
    rows = pc.list_parent_indices(split).filter(is_word).to_numpy()
    coded = words.filter(is_word).dictionary_encode()
    shape = len(column), len(coded.dictionary)
    holds = csr_array((np.ones(len(rows)), (rows, coded.indices.to_numpy())), shape)
    holds.data[:] = 1
    return holds, coded.dictionary
