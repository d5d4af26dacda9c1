"""Columns, their types and spellings; rows, slices and labels."""
