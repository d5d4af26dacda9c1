"""Logistic regression: python3 run_LR.py dataset alpha"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "lib"))
from mllabs.labs.driver import main

sys.exit(main("LR", sys.argv[1:]))
