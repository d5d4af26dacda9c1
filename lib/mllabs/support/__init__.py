"""What every layer uses: errors, limits, array types, threads and progress."""
