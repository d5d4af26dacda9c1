"""The knn lab: check the arguments, read the files, train and report."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "lib"))
from mllabs.labs.driver import main

sys.exit(main("knn", sys.argv[1:]))
