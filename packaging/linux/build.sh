#!/usr/bin/env bash
# Builds the app in OUTPUT/MindGraph (dist/ by default) and smoke-tests it. Needs uv, strip and xvfb-run.
set -euo pipefail
output=$(realpath -m "${1:-$(dirname "$0")/../../dist}")
cd "$(dirname "$0")/../.."

uv run --locked --group packaging pyinstaller --noconfirm --distpath "$output" packaging/pyinstaller.spec
cp packaging/linux/{install.sh,mindgraph.desktop} "$output/MindGraph"
xvfb-run -a -s "-screen 0 1600x1000x24" uv run --no-sync python packaging/smoke_test.py "$output/MindGraph"
