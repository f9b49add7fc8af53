# The supervised rows take the settings of the HGB benchmark, not of their own repositories.
general: {clip: 0, eval_every: 1}
paper: {source: described}
tuned: {source: ours}
