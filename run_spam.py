"""Spam by multinomial Naive Bayes: python3 run_spam.py dataset [alpha ...]"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "lib"))
from mllabs.labs.driver import main

sys.exit(main("spam", sys.argv[1:]))
