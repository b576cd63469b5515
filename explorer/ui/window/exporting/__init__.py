"""Copying and exporting pictures, tables and scripts."""
