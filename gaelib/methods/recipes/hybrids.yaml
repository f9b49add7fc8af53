general: {source: ours, views: AB, eval_every: 100, minibatch: false}
# lrGAE 7's released settings for links, on PathGAE's schedule.
lrgae7[paths]: {layers: 1, dropout: 0.8, epochs: 400}
# lrGAE 7's tuned settings for Computers, on features scaled as HopGAE's are.
lrgae7[hops]: {norm: batch, embedding: cat, epochs: 300, scale_features: true}
