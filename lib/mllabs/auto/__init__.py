"""The model that chooses among the others, and among features for them, in its training rows."""
