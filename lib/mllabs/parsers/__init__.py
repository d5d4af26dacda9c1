"""Files in: CSV, ARFF, Enron, .mat, messages and points."""
