"""Results out: console text, label and JSON files, tables and pictures."""
