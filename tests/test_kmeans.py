import pytest
import torch
from sklearn.cluster import KMeans

from gaelib.tasks import kmeans


@pytest.mark.parametrize("most", [1 << 27, 5000])
@pytest.mark.parametrize("seed", range(4))
def test_the_clusters_are_scikit_learns(seed, most, device, monkeypatch):
    monkeypatch.setattr(kmeans, "_MOST_DISTANCES", most)
    z = torch.randn(300, 12, dtype=torch.float64) + 5  # no true clusters, so each start differs
    expected = KMeans(7, n_init=10, random_state=seed).fit_predict(z.numpy())
    assert kmeans.kmeans(z.to(device), 7, 10, seed).tolist() == expected.tolist()


def test_rows_that_are_all_alike_make_one_cluster(device):
    assert kmeans.kmeans(torch.ones(20, 3, device=device), 4, 10, 0).unique().tolist() == [0]
