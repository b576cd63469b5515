"""Sample data; CREDITS.md names each source."""
