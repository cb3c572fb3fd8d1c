"""What a museum's visitor meets: the drawing game, and the exhibit that plays a tour.

Each is an `Overlay` of the panel, so that every host runs it with no code of its own. `game.py`,
`exhibit.py` and what they import hold the state, and `parts/` draw it.
"""
