"""Reading a student's file: from its bytes to the numbers in its table, and its answers."""
