"""The tabs of linear models: their losses, and the steps of their training."""
