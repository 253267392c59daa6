"""Risk-adjusted hospital mortality, computed inside the warehouse."""
