name: Scaling gate
on:
  pull_request:
  # Pull requests can use only the default branch's cache. These two runs fill it and keep it.
  push:
    branches: [main]
  schedule:
    - cron: "0 5 * * 1,4"
permissions:
  contents: read
  pull-requests: write
jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/scalerace@COMMIT
        with:
          path: deploy
