"""From text, or the cells of a sheet, to named columns."""
