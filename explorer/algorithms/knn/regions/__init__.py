"""The class at every pixel, exactly, without asking the model about every pixel."""
