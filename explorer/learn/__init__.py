"""The classifiers and what is computed from them."""
