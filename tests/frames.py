"""Made-up runs, in the frame that `benchmark` returns."""

import pandas as pd


def runs(method="maskgae", values=(84.0, 85.0, 86.0), optimistic=None, **fields):
    base = {"task": "node_classification", "dataset": "Cora", "metric": "accuracy", "epochs": 500}
    base |= {"preset": "paper", "variant": "", "source": "released", "method": method}
    base |= {"split": "public", "current": True, "validation": 80.0}
    scores = {"value": values, "optimistic": optimistic or values, "seed": range(len(values))}
    return pd.DataFrame(base | scores | fields)


def texts(table):
    """Each row's cells after the first, with their marks, by the row's title."""
    return {row[0].text: [f"{e.text} {e.symbols}".strip() for e in row[1:]] for row in table.rows}
