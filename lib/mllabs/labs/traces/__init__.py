"""What --trace, --row and --json print: a `Trace` for each lab."""
