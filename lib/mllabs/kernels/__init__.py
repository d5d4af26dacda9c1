"""Fast array operations that know no model. A test holds each to its plain numpy expression."""
