"""Reads a user's files: tables from CSV or Parquet, and settings from YAML."""
