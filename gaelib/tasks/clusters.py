"""Clustering: k-means on the embeddings, scored against the classes by NMI and ARI."""

from dataclasses import dataclass

from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from torch import Tensor
from torch_geometric.data import Data

from gaelib.tasks.base import Reading, Split, class_labels, unlabelled
from gaelib.tasks.kmeans import kmeans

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
        labels, count = self.labels.numpy(), int(self.labels.max()) + 1
        if z.is_cuda:
            found = kmeans(z, count, STARTS, self.seed).cpu().numpy()
        else:
            found = KMeans(count, n_init=STARTS, random_state=self.seed).fit_predict(z.numpy())
        pair = labels[labels >= 0], found[labels >= 0]
        scores = {
            "nmi": 100 * normalized_mutual_info_score(*pair),
            "ari": 100 * adjusted_rand_score(*pair),
        }
        return Reading(None, scores, scores)
