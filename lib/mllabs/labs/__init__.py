"""One module a lab: check the arguments, read, train, report."""
