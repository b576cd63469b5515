"""Linear and polynomial regression."""
