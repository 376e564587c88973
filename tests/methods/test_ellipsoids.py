import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import multivariate_t

from densweep import cluster
from densweep.errors import InputError
from densweep.methods.mixtures.em import FREEDOM, SHAPES, Powers, fit_mixture

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("shape", SHAPES)
def test_the_likelihood_is_that_of_scipy_and_the_centres_are_recovered(shape):
    rng, truth = np.random.default_rng(0), np.arange(600) % 2
    points = rng.standard_t(FREEDOM, (600, 3)) + 4 * truth[:, None]
    start = np.array([points[:, 0] < 1, points[:, 0] >= 1], float)
    fit = fit_mixture(Powers(points, np.zeros((3, 3))), shape, start, 50)
    logs = [
        np.log(weight) + multivariate_t(center, scatter, FREEDOM).logpdf(points)
        for weight, center, scatter in zip(*fit.components, strict=True)
    ]
    assert fit.log_likelihood == pytest.approx(logsumexp(logs, axis=0).sum(), rel=1e-5)
    assert fit.components.centers == pytest.approx(np.array([[0] * 3, [4] * 3]), abs=0.2)


def test_the_components_of_a_skewed_group_are_merged():
    skewed = np.random.default_rng(0).lognormal(0, 0.6, (800, 2))
    found = cluster(np.vstack([skewed[:400], -3 - skewed[400:]]), "ellipsoids", valley=3)
    assert found.parameters["components"] > found.clusters == 2
    assert np.bincount(found.labels).tolist() == [400, 400]


def test_the_levels_of_a_rounded_mass_are_no_clusters():
    assert (
        cluster(np.random.default_rng(0).normal(size=(500, 3)).round(), "ellipsoids").clusters == 1
    )


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [({"shape": "ful"}, "full"), ({"components": 0}, "components must"), ({"valley": 7}, "= 7")],
)
def test_bad_parameters_are_named(parameters, cause):
    with pytest.raises(InputError, match=cause):
        cluster(np.arange(20.0), "ellipsoids", **parameters)
