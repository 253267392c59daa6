"""Refits of one model on many weightings of its cohort: on all cores, with the same results on any number."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from joblib import Parallel, cpu_count, delayed
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from casemix.fitting.cohort import Cohort
from casemix.fitting.fitted import Fit
from casemix.fitting.learner import Learner
from casemix.fitting.spec import Spec

MOST_PER_BATCH = 10
MEMORY = 3e9
WORKER_BYTES, WORKER_BYTES_PER_ROW = 150e6, 400

Progress = Callable[[int, int], None]
LogOdds = dict[int, NDArray]  # for each step, (n,), NaN where a row is not evaluated


class Refitter:
    """A fit, with what is needed to fit it again."""

    def __init__(self, spec: Spec, cohort: Cohort, fit: Fit) -> None:
        self.spec, self.cohort, self.fit = spec, cohort, fit
        self.fitted_rows = cohort.patient_ranks() >= spec.holdout
        self._learner = Learner(spec, cohort)

    def given(self, rows: NDArray) -> LogOdds:
        """The log odds of the given fit, on the rows of a mask."""
        return {step: np.where(rows, x, np.nan) for step, x in self._learner.log_odds(self.fit).items()}

    def refit(self, weights: NDArray) -> LogOdds:
        return self._learner.log_odds(self._learner.fit(weights, start=self.fit, inference=False))

    def run[Task, Result](
        self, work: Callable[[Refitter, Task], Result], tasks: Sequence[Task], on_progress: Progress | None
    ) -> Iterator[Result]:
        """Results in the order of the tasks, from as many processes as MEMORY allows."""
        affordable = int(MEMORY / (WORKER_BYTES + WORKER_BYTES_PER_ROW * len(self.cohort)))
        workers = max(1, min(cpu_count(), len(tasks), affordable))
        # Workers share the cohort through copy-on-write maps, and prepare it once for each batch.
        # A lone worker is this process.
        batch = min(MOST_PER_BATCH, max(1, len(tasks) // (4 * workers)))
        parallel = Parallel(workers, return_as="generator", batch_size=batch, mmap_mode="c")
        for done, result in enumerate(parallel(delayed(self._do)(work, task) for task in tasks), 1):
            if on_progress:
                on_progress(done, len(tasks))
            yield result

    def _do[Task, Result](self, work: Callable[[Refitter, Task], Result], task: Task) -> Result:
        # BLAS sums in an order that depends on its threads.
        with threadpool_limits(1):
            return work(self, task)
