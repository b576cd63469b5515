"""A file per mouse tool."""
