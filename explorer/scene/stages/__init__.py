"""What is derived from a scene: its problem, its fits, its scores and their frame."""
