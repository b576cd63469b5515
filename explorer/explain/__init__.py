"""The worked arithmetic and geometry behind a prediction."""
