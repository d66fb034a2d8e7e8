#!/usr/bin/env bash
# How well the severities of a plain run predict the verdicts of --measure.
# Usage: bench/calibrate.sh FOLDER [gpu-tidy arguments]
set -euo pipefail
source "$(dirname "$0")/common.sh"
if (($# == 0)); then
  sed -n 's/^# //; 3p' "$0" >&2
  exit 2
fi

# Status 2 also means that some file has no sound kernel, which does not spoil the others.
run() { "$tool" --format=json "$@" || (($? == 2)); }

# Padding is left out, since the machine code cannot show its gain. So are the fixes that only
# --measure tries, since nothing applies one of those unless it improves.
{ run "$@" && run --measure "$@"; } | jq -rs '
  def count(f): map(select(f)) | length;
  def warned: .measurement.predicted_severity == "warning";
  def share($part; $whole):
    if $whole == 0 then "none" else "\(1000 * $part / $whole | round / 10)% (\($part) of \($whole))" end;
  def place: "\(.file):\(.line):\(.column) \(.check)";
  if length != 2 then error("gpu-tidy gave no result") else . end
  | INDEX(.[0].findings[] | select(.fix != "none"); place) as $offered
  | [.[1].findings[] | select($offered[place] and .check != "gpu-bank-conflict")]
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
