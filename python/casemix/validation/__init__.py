"""Measures how well a fitted model predicts, and recalibrates it. It knows nothing of dbt."""
