"""What every layer uses: errors, limits, array types, progress, and writing files."""
