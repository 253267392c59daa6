"""Stepwise selection as one would write it with statsmodels, to check ours against and to time it beside."""

import numpy as np
import statsmodels.api as sm
from numpy.typing import NDArray


def plain_stepwise(y: NDArray, forced: NDArray, candidates: NDArray, enter: float, stay: float) -> list[int]:
    """The columns of `candidates` (n, k) that stay beside `forced` (n, p), in their order of entry."""

    def fit(kept: list[int]):
        x = np.column_stack([np.ones(len(y)), forced, candidates[:, kept]])
        return sm.GLM(y, x, family=sm.families.Binomial()).fit()

    kept: list[int] = []
    visited = []
    model = fit(kept)
    while sorted(kept) not in visited and len(kept) < candidates.shape[1]:
        visited.append(sorted(kept))
        outside = [j for j in range(candidates.shape[1]) if j not in kept]
        tests = {j: model.score_test(exog_extra=candidates[:, [j]]) for j in outside}
        best = max(outside, key=lambda j: tests[j][0])
        if tests[best][1] >= enter:
            break
        kept.append(best)
        model = fit(kept)
        while kept and (p_values := model.pvalues[-len(kept) :]).max() > stay:
            del kept[p_values.argmax()]
            model = fit(kept)
    return kept
