"""Homework: the students' copy, their answers and hand-ins, and the marking."""
