"""The rule on paper. It knows nothing of the machine, so that comparing them proves something."""
