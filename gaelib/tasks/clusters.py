"""Clustering: k-means on the embeddings, scored against the classes by NMI and ARI."""

from dataclasses import dataclass

from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from torch import Tensor
from torch_geometric.data import Data

from gaelib.tasks.base import Reading, Split, class_labels, unlabelled

STARTS = 10


@dataclass
class ClusterSplit(Split):
    """Every node is clustered, so there is no validation set and the last epoch counts."""

    labels: Tensor

    trains_as = "clustering"

    @classmethod
    def draw(cls, graph: Data, seed: int) -> ClusterSplit:
        return cls(unlabelled(graph), seed, class_labels(graph, "Clustering"))

    def score(self, z: Tensor) -> Reading:
        kmeans = KMeans(int(self.labels.max()) + 1, n_init=STARTS, random_state=self.seed)
        labels = self.labels.numpy()
        pair = labels[labels >= 0], kmeans.fit_predict(z.cpu().numpy())[labels >= 0]
        scores = {
            "nmi": 100 * normalized_mutual_info_score(*pair),
            "ari": 100 * adjusted_rand_score(*pair),
        }
        return Reading(None, scores, scores)
