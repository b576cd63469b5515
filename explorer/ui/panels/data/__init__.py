"""The data's source, columns, classes and table."""
