"""The handouts' mathematics on arrays, one algorithm a file. A row of weight w counts as w rows."""
