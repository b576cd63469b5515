"""The kd-tree: building it, searching it, and both step by step."""
