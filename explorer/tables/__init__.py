"""Reading and writing users' files, the samples and the generators."""
