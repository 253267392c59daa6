"""Measures how well a model predicts. It knows nothing of dbt."""
