# Neither paper has these rows, so they have one recipe under every preset.
general: {source: ours, width: 256, activation: relu, epochs: 0}
# Else k-means sorts the nodes by the lengths of their rows, which follow their degrees. On a graph
# with few features, the lengths may be what tells its classes apart.
clustering/Cora, CiteSeer, PubMed, Photo, Computers, CS, Physics: {normalize_embedding: true}
