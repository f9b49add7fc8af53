# Neither paper has these rows, so they have one recipe under every preset.
general: {source: ours, width: 256, activation: relu, epochs: 0}
# Else k-means sorts the nodes by the lengths of their rows, which follow their degrees.
clustering: {normalize_embedding: true}
