"""What a user would run in gaelib's place, at its library's defaults: TOOL EDGES OUT.

It imports nothing of gaelib, so that it can run in an environment of its own. It prints the seconds
after its imports, and the library's version.
"""

import os
import sys
import time
from collections.abc import Callable
from importlib.metadata import version

import numpy as np
import pandas as pd


def node2vec() -> Callable[[str], pd.DataFrame]:
    from pecanpy.pecanpy import FirstOrderUnweighted  # its fastest form, for p = q = 1

    def run(edges: str) -> pd.DataFrame:
        graph = FirstOrderUnweighted(workers=os.cpu_count(), random_state=0)
        graph.read_edg(edges, weighted=False, directed=False, delimiter=",")
        return pd.DataFrame(graph.embed(), pd.Index(graph.nodes, name="id")).reset_index()

    return run


def als() -> Callable[[str], pd.DataFrame]:
    from implicit.als import AlternatingLeastSquares
    from scipy.sparse import csr_matrix
    from threadpoolctl import threadpool_limits

    def run(edges: str) -> pd.DataFrame:
        threadpool_limits(1, "blas")  # as its manual asks
        table = pd.read_csv(edges, header=None)
        (rows, users), (columns, items) = table[0].factorize(), table[1].factorize()
        bought = csr_matrix((np.ones(len(table), np.float32), (rows, columns)))
        model = AlternatingLeastSquares(random_state=0)
        model.fit(bought, show_progress=False)
        best = model.recommend(np.arange(len(users)), bought, 10)[0]
        return pd.DataFrame({"source": users.repeat(10), "target": items[best.ravel()]})

    return run


if __name__ == "__main__":
    tool, edges, out = sys.argv[1:]
    program = {"pecanpy": node2vec, "implicit": als}[tool]()
    start = time.perf_counter()
    program(edges).to_csv(out, index=False)
    print(time.perf_counter() - start, version(tool))
