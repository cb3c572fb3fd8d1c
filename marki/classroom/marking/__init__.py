"""Marking one submission: from the numbers in its table to its score and its feedback."""
