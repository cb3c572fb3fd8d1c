"""The views of a run as plain shapes, which the panel and matplotlib both paint."""
