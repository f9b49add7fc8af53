# lrGAE 7's released settings for links, on PathGAE's schedule.
general: {source: ours, views: AB, layers: 1, dropout: 0.8, epochs: 400, eval_every: 100,
          minibatch: false}
