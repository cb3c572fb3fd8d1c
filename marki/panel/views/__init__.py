"""The views on the panel: a chart or the worked table, drawn in a box as a part is."""
