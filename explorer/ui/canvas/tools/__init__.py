"""A file for each mouse tool, which is named after it."""
