"""What a lecturer needs in front of a room: clicker keys, a pen, and speaker notes."""
