"""Runs as words, tables, JSON and plots."""
