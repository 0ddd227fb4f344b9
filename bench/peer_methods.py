"""peer_methods.py TASK FILE [ROWS QUERIES]: a peer's side of one task, printed as by run-method.

Imports and, but for the tasks that read a CSV, loading are not timed.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Work: TypeAlias = Callable[[], Any]
STATES = 16
TOP = 10
DEPTH = 10


def read(file: str) -> Work:
    import polars as pl

    def work() -> pl.DataFrame:
        with open(file) as text:
            first, *metrics = text.readline().strip().split(",")
        schema = {first: pl.Int64} | dict.fromkeys(metrics, pl.Float32)
        return pl.read_csv(file, schema=schema).drop(first)

    return work


def states(file: str) -> Work:
    from sklearn.cluster import KMeans

    table = read(file)

    def work() -> Array:
        values = table().to_numpy(order="c", writable=True)
        values -= values.mean(axis=0)
        values /= values.std(axis=0)
        return KMeans(STATES, n_init=1, random_state=0, copy_x=False).fit_predict(values)

    return work


def split(file: str, rows: str, queries: str) -> tuple[Array, Array, Array]:
    """The known rows, their classes, and the queries."""
    table = np.fromfile(file, dtype=np.float32).reshape(-1, int(rows))
    values = np.ascontiguousarray(table[:-1].T)
    known = int(rows) - int(queries)
    return values[:known], table[-1, :known].astype(int), values[known:]


def neighbours(*words: str) -> Work:
    import faiss

    known, _, queries = split(*words)
    return lambda: faiss.knn(queries, known, TOP)[1].ravel()


def tree(*words: str) -> Work:
    import lightgbm

    known, classes, queries = split(*words)
    # Least squares on 0 and 1 splits as the Gini index does.
    settings = {
        "objective": "regression",
        "learning_rate": 1,
        "max_depth": DEPTH,
        "num_leaves": 2**DEPTH,
        "force_col_wise": True,
        "verbose": -1,
    }

    def work() -> Array:
        model = lightgbm.train(settings, lightgbm.Dataset(known, classes), num_boost_round=1)
        return (np.asarray(model.predict(queries)) > 0.5).astype(int)

    return work


def main() -> None:
    task, *words = sys.argv[1:]
    tasks: dict[str, Callable[..., Work]] = {
        one.__name__: one for one in (read, states, neighbours, tree)
    }
    work = tasks[task](*words)
    start = time.perf_counter()
    answer = work()
    print(time.perf_counter() - start)
    print(*(np.asarray(answer).sum(axis=0, dtype=float) if task == "read" else answer))


if __name__ == "__main__":
    main()
