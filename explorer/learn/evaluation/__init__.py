"""How well a model predicts: folds, cross-validation, curves and matrices."""
