"""The window and all that it is made of. No package below this one knows Qt."""
