"""The Images tab: drawing an image, and the pictures that explain its class."""
