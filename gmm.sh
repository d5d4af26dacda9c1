#!/bin/sh
# Writes gmm.json.
exec python3 "$(dirname "$0")/run_gmm.py" "$@"
