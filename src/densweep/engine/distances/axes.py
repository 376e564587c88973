"""Principal axes."""

import numpy as np


def principal_axes(products: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The variances along the axes of a symmetric matrix, and the axes as columns, widest first.

    Each axis points along its largest entry, so its sign does not depend on the LAPACK build.
    """
    variances, axes = np.linalg.eigh(products)
    variances, axes = variances[::-1], axes[:, ::-1]
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(variances))])
    return np.maximum(variances, 0), axes * signs
