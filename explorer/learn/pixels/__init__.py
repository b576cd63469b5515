"""A model's predictions and scores at the pixels of a picture."""
