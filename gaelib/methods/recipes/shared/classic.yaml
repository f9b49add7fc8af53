# Kipf and Welling's encoder, under the autoencoders that were built on it.
general: {activation: relu, plain_last: true, dropout: 0, weight_decay: 0, clip: 0, eval_every: 10}
paper:
  source: released
  # Nothing is released for these. Without a norm, the ReLUs die on dense features.
  Photo, Computers, CS, Physics: {source: ours}
  ogbn-arxiv, ogbn-mag: {source: ours, norm: batch}
original: {extends: paper}
tuned:
  general: {source: ours, norm: batch}
  Cora, CiteSeer, PubMed, CS: {norm: none}
