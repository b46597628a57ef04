#!/usr/bin/env bash
# Lints and type-checks the browser extension. Needs Node.js.
set -euo pipefail
cd "$(dirname "$0")"

npm ci --no-audit --no-fund
npm run --silent check
