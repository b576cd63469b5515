"""What linear regression draws."""
