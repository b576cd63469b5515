"""What the window shows of a scene, as a frozen value."""
