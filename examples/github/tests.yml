# At night, the whole suite is recorded. A pull request runs the tests that it can affect.
# Set the repository variable SUITECUT_GIT to the URL of suitecut's git repository.
name: Tests

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        # One job records; two share a pull request's tests.
        shard: ${{ fromJSON(github.event_name == 'pull_request' && '[1, 2]' || '[1]') }}
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install --editable . pytest

      # Change the key to build a newer suitecut.
      - id: tool
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/suitecut
          key: suitecut-0.1.0-${{ runner.os }}
      - if: steps.tool.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$SUITECUT_GIT" suitecut
        env:
          SUITECUT_GIT: ${{ vars.SUITECUT_GIT }}

      - if: github.event_name == 'pull_request'
        uses: actions/cache/restore@v4
        with:
          path: .suitecut
          key: recording-${{ github.run_id }}
          restore-keys: recording-
      - name: Run the affected tests, or all of them if there is no recording yet
        if: github.event_name == 'pull_request'
        run: suitecut run --shard "$SHARD/2" -- pytest

      - name: Record the whole suite
        if: github.event_name != 'pull_request'
        run: suitecut record -- pytest
      # A recording with failed tests is good too: they will run on every pull request.
      - if: ${{ !cancelled() && github.event_name != 'pull_request' }}
        uses: actions/cache/save@v4
        with:
          path: .suitecut
          key: recording-${{ github.run_id }}-${{ github.run_attempt }}
