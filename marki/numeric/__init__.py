"""The numeric engine: the learning rule as a textbook works it, with no hardware.

It knows nothing of the machine, so that comparing the two proves something. Begin with `rule.py`.
`epochs.py` takes it through the records, `arithmetic.py` chooses the type of its numbers, and
`engine.py` makes a whole run of it.
"""
