"""The softmax assignment: python3 run_softmax.py dataset"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "lib"))
from mllabs.labs.driver import main

sys.exit(main("softmax", sys.argv[1:]))
