"""The views of a run as plain shapes in data units, which the panel and matplotlib both paint."""
