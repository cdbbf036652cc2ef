name: Fault search
on:
  workflow_dispatch:
  schedule: [{cron: "17 3 * * *"}]
permissions:
  contents: read
env:
  LIBRARIES: libboost-graph-dev libcli11-dev libfmt-dev libhowardhinnant-date-dev libre2-dev libyaml-dev nlohmann-json3-dev zlib1g-dev
jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.SCALERACE_REPOSITORY }}
          ref: ${{ vars.SCALERACE_REF }}
      - run: sudo apt-get update && xargs sudo apt-get install -y cmake g++ pkg-config <<<"$LIBRARIES"
      - run: cmake -S . -B build && cmake --build build --parallel "$(nproc)"
      - uses: actions/upload-artifact@v4
        with: {name: program, path: build/scalerace, overwrite: true}

  shard:
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        index: [0, 1, 2, 3]
    env:
      INDEX: ${{ matrix.index }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {name: program, path: .bin}
      - run: chmod +x .bin/scalerace && sudo apt-get update && xargs sudo apt-get install -y <<<"$LIBRARIES"
      - run: .bin/scalerace explore web.yaml --runs 100000 --shard "$INDEX/${{ strategy.job-total }}" >"shard-$INDEX.json"
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.index }}
          path: shard-${{ matrix.index }}.json
          overwrite: true

  merge:
    needs: shard
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with: {name: program, path: .bin}
      - uses: actions/download-artifact@v4
        with: {pattern: "shard-*", merge-multiple: true}
      - run: chmod +x .bin/scalerace && sudo apt-get update && xargs sudo apt-get install -y <<<"$LIBRARIES"
      - run: .bin/scalerace merge shard-*.json --out findings --format markdown >>"$GITHUB_STEP_SUMMARY"
      - if: failure()
        uses: actions/upload-artifact@v4
        with: {name: findings, path: findings, overwrite: true}
