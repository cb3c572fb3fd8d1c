"""Runs small jobs on the compiled rule, or keeps large ones from it."""

import math

from marki.numeric import arithmetic

ENGINES = ("machine", "plain", "compiled")


def engine_for(monkeypatch, way):
    """The `engine` for one of ENGINES. From now on the numeric one is plain or compiled to suit."""
    monkeypatch.setattr(arithmetic, "_WORTH_COMPILING", 0 if way == "compiled" else math.inf)
    monkeypatch.setattr(arithmetic.Arithmetic, "plain_work", 0)
    return "machine" if way == "machine" else "numeric"
