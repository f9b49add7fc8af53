extends: shared/contrastive
general: {hidden_width: 256, activation: relu, lr: 0.0005, weight_decay: 0.00001, precision: mixed}
tuned:
  anchor_sample: 256
  Photo, Computers: {norm: batch}
  CiteSeer: {layers: 1, width: 512, activation: prelu, lr: 0.001}
