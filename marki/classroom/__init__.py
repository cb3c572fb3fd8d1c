"""Exercises that students work by hand.

`setting` makes them, for `marki quiz`. `reading` finds the table and the answers in a student's
file, and `marking` marks them, for `marki check`. `grading` does that for a whole class, for
`marki grade`. `practice` sets and marks one exercise at a time, for the practice page.
"""
