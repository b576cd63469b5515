"""Icons and lessons."""
