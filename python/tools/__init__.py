"""Scripts that rebuild the bulk seeds from public tables."""
