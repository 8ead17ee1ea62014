name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version-file: tests/e2e/package.json
      - run: rustup update stable
      - uses: actions/cache@v5
        with:
          path: |
            .tools
            target
          key: site-${{ hashFiles('Cargo.lock', 'Makefile', 'www/models/encoder.pin') }}
      - run: make dist
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist
      - id: deployment
        uses: actions/deploy-pages@v5
