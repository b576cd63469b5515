"""Charts of scores. They draw the values that they are given, and know no store."""
