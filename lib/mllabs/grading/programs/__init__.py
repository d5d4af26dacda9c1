"""Running a student's program so that its accidents do no harm. This is no sandbox."""
