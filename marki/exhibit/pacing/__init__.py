"""Showing a run in a given time, for a tour's stop or a film.

A `rehearsal` does the run beforehand. From that comes the `plan`, with `excerpts` if the run is too
long to follow, and a `playback` carries the plan out.
"""
