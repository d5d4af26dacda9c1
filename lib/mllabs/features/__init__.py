"""Encoding, scaling, binning and tokens, all fitted on training rows."""
