"""Pictures and animations of a scene that are drawn without a window."""
