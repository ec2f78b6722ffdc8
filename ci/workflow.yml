# An example for GitHub Actions: one run, split over four machines and merged.
# It expects a checkout of jmemcheck in the folder jmemcheck, for instance as a submodule. Change TARGET to your VM.
name: JVM memory conformance
on: [push, pull_request]

permissions:
  contents: read

env:
  TARGET: jvm

jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git
      - uses: actions/checkout@v4
        with:
          submodules: true
      - run: jmemcheck/ci/scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: jmemcheck/build/*.deb

  shard:
    needs: package
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4]
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: apt-get update && apt-get install -y ./jmemcheck_*.deb default-jre-headless
      - run: jmemcheck run --target "$TARGET" --seed "$GITHUB_RUN_ID" --cases 2000 --shard ${{ matrix.index }}/4 --out out
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.index }}
          path: out

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/download-artifact@v4
      - run: apt-get update && apt-get install -y ./package/jmemcheck_*.deb
      - run: jmemcheck report --check --out report shard-*/results.json
      - if: always()
        run: cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report
