#!/bin/sh
# Writes nb1.json. nb2.sh runs these lines too, with smoothings.
if [ $# -gt 1 ]; then
    printf 'Error, incorrect number of arguments\nUsage: ./%s [dataset]\n' "${0##*/}" >&2
    exit 2
elif [ $# -eq 0 ] && [ -d input/enron ]; then
    set -- enron
elif [ $# -eq 0 ]; then
    echo "Note: there is no input/enron/, so this runs on the bundled sample, input/mail/" >&2
    set -- mail
fi
exec python3 "$(dirname "$0")/run_spam.py" "$1" ${nb2_smoothings-}
