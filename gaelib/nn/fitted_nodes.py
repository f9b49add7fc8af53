"""Recognising the nodes that a model was fitted on."""

import json

import numpy as np
import pandas as pd
import torch
import xxhash
from torch import Tensor, nn
from torch_geometric.data import Data

from gaelib.data.node_ids import id_texts, node_ids

SECOND_SIDE = "\0"  # ends a key, since one id may occur on both sides


class FittedNodes(nn.Module):
    """The training graph's ids. It is empty in a model that needs none, or is of format 1."""

    text: Tensor  # JSON in UTF-8: the names of the sides, and each node's key
    witness: Tensor  # one neighbour of each node, or -1; kept only if the ids just count the nodes

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("text", torch.empty(0, dtype=torch.uint8))
        self.register_buffer("witness", torch.empty(0, dtype=torch.long))

    @property
    def fitted(self) -> bool:
        return len(self.text) > 0

    def fit(self, data: Data) -> None:
        sides = list(data.side_names) if "side" in data else []
        keys = _keys(data, sides)
        text = bytearray(json.dumps([sides, keys]).encode())
        self.text = torch.frombuffer(text, dtype=torch.uint8).to(self.text.device)
        if all(key.isdecimal() and int(key) <= len(keys) for key in keys):
            node, neighbour = data.edge_index
            # A scattered choice, since the first or last neighbour is often the same hub.
            degree = node.bincount(minlength=len(keys))
            place = degree.cumsum(0) - 1 - torch.arange(len(keys)) * 7919 % degree.clamp(min=1)
            self.witness = torch.where(degree > 0, neighbour[place], -1).to(self.text.device)

    def stored(self) -> tuple[list[str], list[str]]:
        """The names of the sides, if there were two, and the nodes' keys in their order."""
        sides, keys = json.loads(self.text.cpu().numpy().tobytes() or "[[], []]")
        return sides, keys

    def keys(self, data: Data) -> list[str]:
        """The text that stands for each node of `data`."""
        if not self.fitted:
            return [str(node) for node in node_ids(data)]
        return _keys(data, self.stored()[0])

    def find(self, data: Data) -> Tensor:
        """Each node's position in the training graph. A new one gets a negative hash of its id."""
        sides, fitted = self.stored()
        keys = _keys(data, sides)
        if keys == fitted:
            rows = torch.arange(len(keys))
        else:
            position = pd.Series(np.arange(len(fitted)), pd.Index(fitted, dtype=object))
            position = position[~position.index.duplicated()]
            rows = torch.tensor(position.reindex(keys, fill_value=-1).to_numpy())
        if self._numbered_alike_by_chance(rows, data.edge_index):
            rows.fill_(-1)
        new = (rows < 0).nonzero().view(-1)
        hashes = [xxhash.xxh3_64_intdigest(keys[node].encode()) >> 2 for node in new.tolist()]
        return rows.index_put_((new,), ~torch.tensor(hashes, dtype=torch.long))

    def _numbered_alike_by_chance(self, rows: Tensor, edge_index: Tensor) -> bool:
        """Any two graphs may count their nodes 0, 1, 2, so those ids need shared edges as proof."""
        if not len(witness := self.witness.cpu()):
            return False
        node, neighbour = rows[edge_index]
        known = (node >= 0) & (neighbour >= 0)
        node, neighbour = node[known], neighbour[known]
        degree = node.bincount(minlength=len(witness)).double()
        possible = degree * degree[witness] * (witness >= 0)
        by_chance = float((possible / max(len(node), 1)).clamp(max=1).sum())
        kept = int((witness[node] == neighbour).sum())
        return kept < min(int(possible.count_nonzero()) / 2, 3 * by_chance + 5)


def _keys(data: Data, sides: list[str]) -> list[str]:
    texts = id_texts(data)
    if not sides:
        return texts
    if "side" not in data:
        raise ValueError(
            f"The model was fitted on a two-sided graph ({sides[0]}, {sides[1]}). "
            "Read this one with bipartite=True (--bipartite)."
        )
    second = ~data.side if list(data.side_names) == sides[::-1] else data.side
    return [text + SECOND_SIDE if flag else text for text, flag in zip(texts, second.tolist())]
