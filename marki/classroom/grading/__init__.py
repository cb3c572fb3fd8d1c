"""Grading a class: from the folder or zip that it handed in to a gradebook."""
