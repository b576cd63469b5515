"""From a table's rows or documents to the vectors that a model learns from."""
