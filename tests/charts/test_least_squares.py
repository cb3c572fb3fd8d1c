import numpy as np
import pytest
from scipy.optimize import nnls

from marki.charts.least_squares import non_negative_fit


@pytest.mark.parametrize("seed", range(40))
def test_the_nearest_point_is_scipys(seed):
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(1, 30), rng.integers(1, 80)
    points = (
        rng.choice([-1.0, 1], (rows, columns)) if seed % 2 else rng.normal(size=(rows, columns))
    )
    points[0] = abs(points[0]) * rng.choice([0, 1e-3, 1])
    matrix = np.vstack([points / rows**0.5, np.ones(columns)])
    target = np.eye(rows + 1)[-1]
    y = non_negative_fit(matrix, target)
    assert y.min() >= 0
    assert matrix @ y == pytest.approx(matrix @ nnls(matrix, target, maxiter=9999)[0], abs=1e-9)
