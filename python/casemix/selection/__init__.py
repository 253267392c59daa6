"""Chooses among a model's candidate terms."""
