"""Compare submissions with a key, and diagnose the ones that differ."""
