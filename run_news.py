"""Newsgroups by Bernoulli Naive Bayes: python3 run_news.py dataset [negative positive]"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "lib"))
from mllabs.labs.driver import main

sys.exit(main("news", sys.argv[1:]))
