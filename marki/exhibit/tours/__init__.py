"""Tours: files of stops, which the exhibit plays and `marki record` films."""
