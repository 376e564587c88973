"""The graph method beside its peers, on wide tables.

    pip install evoc igraph umap-learn
    python benchmarks/vectors.py quality [--folder FOLDER] [--peers leiden evoc umap]
    python benchmarks/vectors.py speed [--rows 100000] [--peers evoc]

FOLDER holds labelled tables as .npz files, with `X` and a line of `labels` for each reference.
"""

import argparse
import random
import resource
import time
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph
from timing import duration, table

import densweep


def uneven(rng, rows, groups):
    return rng.choice(groups, rows, p=rng.dirichlet(np.full(groups, 2)))


def embeddings(rows, topics, spread=0.45, seed=0):
    """Unit vectors like a sentence encoder's: topics of uneven size on curved sheets."""
    rng = np.random.default_rng(seed)
    topic = uneven(rng, rows, topics)
    latent = rng.normal(size=(topics, 48))[topic] + rng.normal(0, spread, (rows, 48))
    for each in range(topics):
        own = np.flatnonzero(topic == each)
        latent[own] += rng.normal(size=(len(own), 6)) @ rng.normal(0, 0.4, (6, 48))
    vectors = np.tanh(latent.astype("f4") @ rng.normal(0, 0.12, (48, 384)).astype("f4"))
    for block in np.array_split(vectors, 100):
        block += 0.4 * rng.standard_normal(block.shape, "f4")
        block /= np.linalg.norm(block, axis=1, keepdims=True)
    return vectors, topic


def letters(rows, alphabet, seed=0):
    """Images of 20 x 20 pixels, in several fonts, each slanted and bent at random."""
    rng, fonts = np.random.default_rng(seed), Path(matplotlib.get_data_path(), "fonts", "ttf")
    names = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "DejaVuSansMono", "STIXGeneralBol"
    faces = [ImageFont.truetype(fonts / f"{name}.ttf", 17) for name in names]
    letter, grid, images = rng.integers(len(alphabet), size=rows), np.mgrid[:20, :20] - 9.5, []
    for each in letter:
        page = Image.new("L", (40, 40))
        ImageDraw.Draw(page).text((10, 10), alphabet[each], 255, faces[rng.integers(len(faces))])
        ink = np.array(page, float)
        slant = np.eye(2) + rng.normal(0, [[0.06, 0.08], [0.18, 0.1]])
        bend = 12 * ndimage.gaussian_filter(rng.normal(size=grid.shape), (0, 4, 4))
        center = np.reshape(ndimage.center_of_mass(ink), (2, 1, 1))
        image = ndimage.map_coordinates(ink, np.tensordot(slant, grid, 1) + bend + center, order=1)
        images.append(ndimage.gaussian_filter(image, 0.6).ravel())
    return np.array(images), letter


def gene_counts(rows, types, seed=0):
    """Logs of scaled counts of 800 genes, for cell types that come in families of about three."""
    rng = np.random.default_rng(seed)

    def effects(count, size, share):
        return rng.normal(0, size, (count, 800)) * (rng.random((count, 800)) < share)

    families = effects(types // 3, 1, 0.1)[rng.integers(types // 3, size=types)]
    means, kind = (
        effects(1, 1.2, 1) - 1 + families + effects(types, 1, 0.07),
        uneven(rng, rows, types),
    )
    rates = np.exp(means[kind] + rng.normal(size=(rows, 3)) @ effects(3, 0.3, 0.1))
    counts = rng.poisson(
        rates * rng.lognormal(0, 0.35, (rows, 1)) * rng.gamma(3, 1 / 3, rates.shape)
    )
    return np.log1p(1000 * counts / counts.sum(axis=1, keepdims=True)), kind


TABLES = {
    "5 topics": lambda: embeddings(2000, 5, 0.9, seed=11),
    "40 topics": lambda: embeddings(2500, 40, 0.9, seed=12),
    "150 topics": lambda: embeddings(4000, 150, 0.7, seed=13),
    "8 letters": lambda: letters(2500, "acehnosu", seed=14),
    "20 letters": lambda: letters(3000, "ABCDEFGHJKLMNPRSTUVZ", seed=15),
    "6 cell types": lambda: gene_counts(2000, 6, seed=16),
    "24 cell types": lambda: gene_counts(3000, 24, seed=17),
}


def leiden(X):
    import igraph

    random.seed(0)
    edges = np.column_stack(kneighbors_graph(X, 15).nonzero())
    graph = igraph.Graph(len(X), edges.tolist()).simplify()
    return np.array(graph.community_leiden("modularity", n_iterations=-1).membership)


def evoc(X):
    from evoc import EVoC

    return EVoC().fit_predict(X.astype("f4", copy=False))


def umap(X):
    from umap import UMAP

    points = UMAP(n_components=5, min_dist=0, random_state=0, n_jobs=1).fit_transform(X)
    return HDBSCAN(15, copy=False).fit_predict(points)


METHODS = {
    "graph": lambda X: densweep.cluster(X, "graph").labels,
    **{peer.__name__: peer for peer in (leiden, evoc, umap)},
}


def score(references, labels):
    """The best adjusted Rand index over the references. A noise row is a cluster of its own."""
    apart = np.where(labels < 0, -1 - np.arange(len(labels)), labels)
    return max(adjusted_rand_score(each[each >= 0], apart[each >= 0]) for each in references)


def labelled_tables(folder):
    if folder:
        for path in sorted(folder.glob("*.npz")):
            with np.load(path) as stored:
                yield path.stem, stored["X"].astype("f4"), stored["labels"]
    else:
        for name, make in TABLES.items():
            X, groups = make()
            yield name, X, [groups]


def quality(names, folder):
    scores = {
        title: [score(references, METHODS[name](X)) for name in names]
        for title, X, references in labelled_tables(folder)
    }
    scores["Mean"] = np.mean(list(scores.values()), axis=0)
    lines = [[title, *(f"{each:.2f}" for each in line)] for title, line in scores.items()]
    print(table(["ARI", *names], lines))


def speed(names, rows):
    (X, topic), lines = embeddings(rows, 100), []
    for name in names:
        METHODS[name](X[:3000])  # compiles
        wall, cpu = time.perf_counter(), time.process_time()
        labels = METHODS[name](X)
        times = duration(time.perf_counter() - wall), duration(time.process_time() - cpu)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        lines.append([name, *times, f"{peak:.1f} GiB", f"{score([topic], labels):.3f}"])
    print(table([f"{rows:,} x 384", "Time", "CPU time", "Peak so far", "ARI"], lines))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["quality", "speed"])
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--peers", nargs="*", choices=list(METHODS)[1:], default=["evoc"])
    given = parser.parse_args()
    if given.what == "quality":
        quality(["graph", *given.peers], given.folder)
    else:
        speed(["graph", *given.peers], given.rows)
