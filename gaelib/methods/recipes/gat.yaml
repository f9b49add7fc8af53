extends: shared/supervised
general: {encoder: gat, heads: 8, dropout: 0.6, attention_dropout: 0.6, lr: 0.005, epochs: 500,
          patience: 100}
paper:
  Photo, Computers, CS, Physics: {attention_dropout: 0.3, epochs: 200}
  ogbn-arxiv, ogbn-mag: {attention_dropout: 0}
