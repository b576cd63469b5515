"""The panels around the canvas. They talk to the store, never to each other."""
