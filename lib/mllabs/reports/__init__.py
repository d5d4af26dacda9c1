"""Results out: console text, label and JSON files, model files and pictures."""
