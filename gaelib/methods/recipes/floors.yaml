# Neither paper has these rows, so both presets are ours.
paper: &floors
  source: ours
  general: {width: 256, activation: relu, epochs: 0}
  # Where our recipes of the other rows standardise, so do these, or training would get the credit.
  Photo: {probe_standardize: true, probe_decay: 0.05}
  Computers: {probe_standardize: true, probe_decay: 0.005}
  REDDIT-BINARY: &standardised {probe_standardize: true}
  NCI1: *standardised
  COLLAB: *standardised
tuned: *floors
