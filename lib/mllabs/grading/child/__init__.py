"""What runs in the process of a student's functions.

That may be another Python, from 3.8 on, in which mllabs is not installed. So these modules import
only each other, the standard library and numpy. They know no right answer.
"""
