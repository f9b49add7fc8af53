extends: gcn
encoder: mlp
