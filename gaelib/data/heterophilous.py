"""The heterophilous graphs of Platonov et al. (2023), each with its ten splits."""

from torch_geometric.data import InMemoryDataset
from torch_geometric.datasets import HeterophilousGraphDataset


class Heterophilous(HeterophilousGraphDataset):
    """PyG's loader, for all the graphs at its address. Those of two classes are scored by AUC."""

    def __init__(self, root: str, name: str) -> None:
        self.name = name  # PyG's own constructor admits only five names
        InMemoryDataset.__init__(self, root)
        self.load(self.processed_paths[0])
        self._data.x = self._data.x.float()
        if self._data.y.max() == 1:
            self._data.metric = "auc"
