"""The model's settings, and the Why? tab."""
