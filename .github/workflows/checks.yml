# The courses' data is not in the repository, so the checks that need it skip here.
name: checks
on: [push, pull_request]
permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: .ci/run

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: The README's test command
        shell: bash
        run: |
          line=$(grep -m1 'python3 -m pytest' README.md | tr -d '\r')
          if [ "$RUNNER_OS" = Windows ]; then
            line=$(sed 's|\.venv/bin/|.venv/Scripts/|; s|python3|python|g' <<< "$line")
          fi
          bash -c "$line"
