"""Setting a quiz: drawing its exercises, and writing their sheets and keys."""
