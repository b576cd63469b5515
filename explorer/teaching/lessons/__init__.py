"""What a lesson is: its steps, their text and questions, and its file."""
