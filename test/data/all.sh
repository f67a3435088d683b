#!/usr/bin/env bash
# Runs every check on real data. Usage: npm run check:data -- <shared folder>
set -euo pipefail
shared=${1:?Usage: npm run check:data -- <shared folder>}

for check in tool-loops wire-replay wire-more cassette-sizes trajectories simulated-user agentcassette-samples library-replay imported-traces; do
  node "test/data/$check.ts" "$shared"
done
node bench/calibration.ts "$shared" --quick
node bench/argument-calibration.ts "$shared" --quick
node bench/gate-calibration.ts "$shared" --quick
