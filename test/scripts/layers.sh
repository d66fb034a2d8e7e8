#!/usr/bin/env bash
# Each part includes only the parts that docs/architecture.md lets it use.
set -euo pipefail
cd "$1"

declare -A may_use=(
  [support]=""
  [target]="support"
  [findings]="support target"
  [analysis]="support target"
  [program]="support target analysis"
  [threads]="support target analysis program"
  [prove]="support target analysis program"
  [patterns]="support target analysis program threads prove"
  [rewrite]="support target findings analysis"
  [checks]="support target findings analysis program threads prove patterns rewrite"
  [options]="support target findings checks"
  [lint]="support target findings analysis program threads patterns rewrite checks options"
  [frontend]="support target"
  [backend]="support target frontend"
  [measure]="support target findings backend"
  [report]="support target findings checks"
  [tidy]="support findings options lint"
  [driver]="support target findings frontend options lint backend measure report"
)

status=0
for folder in lib/* checks include/gpu-tidy/*; do
  part=$(basename "$folder")
  for used in $(grep -rhoP '#include "gpu-tidy/\K\w+' "$folder" | sort -u); do
    if [[ " $part ${may_use[$part]} " != *" $used "* ]]; then
      echo "$folder must not use $used"
      status=1
    fi
  done
done
# The syntax is below the other analyses.
if grep -rP '#include "gpu-tidy/analysis/(?!syntax/)' {lib,include/gpu-tidy}/analysis/syntax; then
  status=1
fi

# A check only asks, words and reports.
for check in checks/{correctness,memory,loops,arithmetic}/*.cpp; do
  if (($(wc -l <"$check") > 200)); then
    echo "$check is too long: move its search to lib/patterns, and its fix to checks/fixes"
    status=1
  fi
done
exit $status
