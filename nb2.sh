#!/bin/sh
# Writes nb2.json.
nb2_smoothings="1e-8 1e-7 1e-6 1e-5 1e-4"
. "$(dirname "$0")/nb1.sh"
