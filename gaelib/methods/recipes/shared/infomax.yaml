extends: shared/contrastive
general: {layers: 1, width: 512, activation: prelu, lr: 0.001, weight_decay: 0, loss_patience: 20}
tuned: {epochs: 60, eval_every: 20}
