"""Fits a model to a cohort. It knows nothing of dbt."""
