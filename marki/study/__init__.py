"""Things done with runs: score, read out, verify, analyze, sweep, mark and set exercises."""
