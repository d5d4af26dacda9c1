"""Nearest neighbour: python3 run_knn.py dataset [n ...]"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "lib"))
from mllabs.labs.driver import main

sys.exit(main("knn", sys.argv[1:]))
