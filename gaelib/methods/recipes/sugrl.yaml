extends: shared/contrastive
general: {encoder: mlp, activation: relu, plain_last: true, input_dropout: 0.3, lr: 0.005,
          normalize_features: true}
paper:
  general: {hidden_width: 512, epochs: 500, probe_decay: 0.005}
  Cora, CiteSeer, PubMed, Photo, Computers: {source: released}
  CiteSeer: {layers: 1, weight_decay: 0.0001, epochs: 100, input_dropout: 0.1, triplet_weight: 5,
             bound: 0.4, shuffles: 5, probe_decay: 0.05}
  PubMed, Photo, Computers: {lr: 0.01, weight_decay: 0.0001, epochs: 1000}
  PubMed: {input_dropout: 0.4, triplet_weight: 20, margin: 0.5, bound: 0.5, shuffles: 3,
           probe_decay: 0.01}
  Photo, Computers: {input_dropout: 0.1, triplet_weight: 100, probe_decay: 0}
  Photo: {margin: 0.9, bound: 0.9, shuffles: 1}
  Computers: {bound_weight: 2, margin: 0.4, bound: 0.6, shuffles: 5}
tuned:
  general: {hidden_width: 256, shuffles: 2, triplet_weight: 50, epochs: 150}
  Photo, Computers: {norm: batch, normalize_features: false}
