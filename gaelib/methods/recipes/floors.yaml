# Neither paper has these rows, so both presets are ours.
paper: &floors
  source: ours
  general: {width: 256, activation: relu, epochs: 0}
tuned: *floors
