"""A file for each mouse tool, which is named after it."""

TOOLS = ("point", "spray", "select", "erase", "relabel", "probe", "pan")  # on the toolbar
