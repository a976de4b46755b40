name: Release

# Started by hand, once the commit that `npm run release:version` prepared is on main.
on: workflow_dispatch

concurrency: release

permissions:
  contents: write

jobs:
  release:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    # `.ci/install` names Debian 12's packages, and bubblewrap must be allowed to make namespaces.
    container:
      image: buildpack-deps:bookworm
      options: --privileged --init
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - run: npm run certify
      - name: Publish what the registry lacks, and tag it
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          git config user.name "$GITHUB_ACTOR"
          git config user.email "$GITHUB_ACTOR@users.noreply.github.com"
          npm run release:publish
          git push origin --tags
