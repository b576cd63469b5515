"""The formats other than delimited text, each read into a raw table."""
