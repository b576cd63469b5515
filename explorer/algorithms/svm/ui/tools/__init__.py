"""Its mouse tools."""
