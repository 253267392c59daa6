"""Fitting and validation over plain arrays. Nothing here knows of dbt or a warehouse."""
