# The usual settings. No one repository defines this row.
general: {source: described, encoder: sage, mask: none, decoder: dot, width: 64, activation: relu,
          plain_last: true, eval_every: 10}
tuned: {source: ours}
