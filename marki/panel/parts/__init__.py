"""One file a part of the panel. Each draws itself in a box, and notes what can be touched."""
