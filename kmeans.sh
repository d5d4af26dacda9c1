#!/bin/sh
# Writes kmeans.json.
exec python3 "$(dirname "$0")/run_kmeans.py" "$@"
