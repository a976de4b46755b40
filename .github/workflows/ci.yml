name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # `.ci/install` names Debian 12's packages, and bubblewrap must be allowed to make namespaces.
    container:
      image: buildpack-deps:bookworm
      options: --privileged --init
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          # The oldest Node from which the checkout promises to set itself up.
          node-version: 20
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  macos:
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: brew install tmux
      - run: npm run certify -- checkout standalone
      - run: npm test

  # Many tests set their scene with a POSIX shell, so this job does each package's main job instead.
  windows:
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm run certify -- checkout
        shell: bash
