extends: shared/classic
paper:
  general: {width: 16, hidden_width: 32}
  # These have more classes, which 16 columns do not separate.
  Photo, Computers, CS, Physics: {width: 128, hidden_width: 0, lr: 0.003, pair_sample: 64,
                                  epochs: 100, eval_every: 25}
  Photo, Computers: {layers: 1}
tuned: {width: 64, epochs: 100}
