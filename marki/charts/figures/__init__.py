"""A run's views as matplotlib figures."""
