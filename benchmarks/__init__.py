"""mllabs beside its peers. `python3 -m benchmarks` runs it; docs/performance.md has the method."""
