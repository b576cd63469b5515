"""What the package offers to scripts and notebooks."""
