# Neither paper has these rows, so they have one recipe under every preset.
general: {source: ours, width: 256, activation: relu, epochs: 0}
