"""What draws the visitor's screens. A part changes nothing, except through its hotspots."""
