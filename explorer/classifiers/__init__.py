"""A folder for each classifier."""
