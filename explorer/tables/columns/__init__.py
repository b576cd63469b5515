"""What each column holds, and which one is the class."""
