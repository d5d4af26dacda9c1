"""What to ask a student's program, and which answers are right. There is one module a lab."""
