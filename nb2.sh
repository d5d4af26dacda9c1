#!/bin/sh
# Writes nb2.json.
if [ $# -gt 1 ]; then
    printf 'Error, incorrect number of arguments\nUsage: ./nb2.sh [dataset]\n' >&2
    exit 2
elif [ $# -eq 0 ] && [ -d input/enron ]; then
    set -- enron
elif [ $# -eq 0 ]; then
    echo "Note: there is no input/enron/, so this runs on the bundled sample, input/mail/" >&2
    set -- mail
fi
exec python3 "$(dirname "$0")/run_spam.py" "$1" 1e-8 1e-7 1e-6 1e-5 1e-4
