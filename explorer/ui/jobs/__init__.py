"""Work that runs off the GUI thread, and the fading of what waits for it."""
