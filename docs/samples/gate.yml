name: Scaling gate
on:
  pull_request:
    paths: ["deploy/**"]
permissions:
  contents: read
jobs:
  diff:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Check out the base
        uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: .base
      - name: Restore scalerace
        id: cache
        uses: actions/cache@v4
        with:
          path: ~/.local/bin/scalerace
          key: scalerace-ubuntu-24.04-${{ vars.SCALERACE_REF }}
      - name: Check out scalerace
        if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/checkout@v4
        with:
          repository: ${{ vars.SCALERACE_REPOSITORY }}
          ref: ${{ vars.SCALERACE_REF }}
          path: .scalerace
      - name: Install the libraries
        run: |
          sudo apt-get update
          sudo apt-get install -y cmake g++ pkg-config libboost-graph-dev libcli11-dev libfmt-dev \
            libhowardhinnant-date-dev libre2-dev libyaml-dev nlohmann-json3-dev zlib1g-dev
      - name: Build scalerace
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          cmake -S .scalerace -B .scalerace/build
          cmake --build .scalerace/build --parallel "$(nproc)"
          install -D .scalerace/build/scalerace ~/.local/bin/scalerace
      - name: Compare the head with the base
        run: ~/.local/bin/scalerace diff --base .base/deploy --head deploy --format markdown >> "$GITHUB_STEP_SUMMARY"
