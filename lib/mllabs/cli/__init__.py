"""The mllabs command."""
