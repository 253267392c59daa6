"""Simulated hospitals with a known truth."""
