"""What a scikit-learn user would write in place of each whole command. Each prints its answer."""
