"""Tuning that changes no answer, kept apart from the mathematics in models/."""
