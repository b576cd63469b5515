"""A file per overlay."""
