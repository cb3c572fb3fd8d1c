"""What a run is made from: settings, records and wiring, read, checked and resolved."""
