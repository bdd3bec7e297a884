"""The pytest plugin, and its budgets."""
