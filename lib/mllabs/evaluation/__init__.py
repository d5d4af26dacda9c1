"""Metrics, splits, cross-validation and grids."""
