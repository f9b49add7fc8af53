"""How clearly embeddings separate the classes: t-SNE maps and silhouette scores."""

import numpy as np
from sklearn.manifold import TSNE
from sklearn.metrics import silhouette_score

MAP_POINTS = 3000


def map_sample(count: int) -> np.ndarray:
    """Which of `count` rows a map shows."""
    return np.random.default_rng(0).permutation(count)[:MAP_POINTS]


def tsne_map(z: np.ndarray) -> np.ndarray:
    return TSNE(perplexity=min(30, (len(z) - 1) / 3), max_iter=500, random_state=0).fit_transform(z)


def silhouettes(z: np.ndarray, classes: np.ndarray) -> dict[str, float]:
    """100 × the classes' mean silhouette: among the rows by cosine, and on their t-SNE map."""
    if classes.ndim != 1:
        raise ValueError("A silhouette needs one class for each node.")
    return {
        "silhouette": 100 * float(silhouette_score(z, classes, metric="cosine")),
        "map_silhouette": 100 * float(silhouette_score(tsne_map(z), classes)),
    }
