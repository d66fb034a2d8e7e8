#!/usr/bin/env bash
# How well the severities of a plain run predict the verdicts of --measure.
# Usage: bench/calibrate.sh FOLDER [gpu-tidy arguments]
#        bench/calibrate.sh RUN.json...   (saved from gpu-tidy --measure --format=json)
set -euo pipefail
source "$(dirname "$0")/common.sh"
if (($# == 0)); then
  sed -n 's/^# //; 3,4p' "$0" >&2
  exit 2
fi

runs() {
  if [[ $1 == *.json ]]; then
    cat "$@"
  else
    # Status 2 also means that some file has no sound kernel, which does not spoil the others.
    "$tool" --measure --format=json "$@" || (($? == 2))
  fi
}

# Padding is left out, since the machine code cannot show its gain.
runs "$@" | jq -rs '
  def count(f): map(select(f)) | length;
  def warned: .measurement.predicted_severity == "warning";
  def share($part; $whole):
    if $whole == 0 then "none" else "\(1000 * $part / $whole | round / 10)% (\($part) of \($whole))" end;
  if length == 0 then error("gpu-tidy gave no result") else . end
  | [.[].findings[] | select(.fix != "none" and .check != "gpu-bank-conflict")]
  | map(select(warned and .verdict != "not-measured")) as $warnings
  | "| Check | Severity | Improves | No change | Regresses | Not measured |",
    "| --- | --- | --- | --- | --- | --- |",
    (group_by([.check, (warned | not)])[]
     | [.[0].check, .[0].measurement.predicted_severity, count(.verdict == "improves"),
        count(.verdict == "no-change"), count(.verdict == "regresses"), count(.verdict == "not-measured")]
     | "| \(map(tostring) | join(" | ")) |"),
    "",
    "Measured warnings that improve: \(share($warnings | count(.verdict == "improves"); $warnings | length))",
    "Measured warnings that regress: \(share($warnings | count(.verdict == "regresses"); $warnings | length))",
    "Safe fixes that regress: \(map(select(.fix == "safe" and .verdict != "not-measured")) | share(count(.verdict == "regresses"); length))",
    "Gains of 20% or more that were warnings: \(map(select(.verdict == "improves" and .measurement.gain >= 0.2)) | share(count(warned); length))"'
