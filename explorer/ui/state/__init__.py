"""What the window holds: the scene, its newest results and what is pointed at."""
