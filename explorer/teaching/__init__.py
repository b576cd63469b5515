"""Lessons, lectures and homework. The application below knows nothing of them."""
