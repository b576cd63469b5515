"""Builds the self-contained app, and checks what was built."""
