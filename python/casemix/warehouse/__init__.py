"""Talks to dbt and, through it, to the warehouse. Nothing here knows of statistics."""
