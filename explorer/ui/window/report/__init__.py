"""The report: what it says, how it is written to a file, and the dialog that comes first."""
