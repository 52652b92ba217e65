#!/bin/bash
#SBATCH --job-name=loopfold-gate
#SBATCH --ntasks=1
#SBATCH --time=00:30:00
#SBATCH --output=loopfold-%j.out
#
# Adds the night's runs to a store and judges its history. It ends with the gate's exit status:
# 0 if it passes, 4 for a regression, and 1 if something could not be judged.
#
#   sbatch -A ACCOUNT -p PARTITION nightly.sbatch JOB STORE NIGHT [OPTION OF HISTORY]...
#
# The job gives each run the label `night`, and NIGHT is its value tonight. The program is $LOOPFOLD,
# else the loopfold on PATH. Load the modules it was built with before submitting.
set -eu

if (($# < 3)); then
    echo "usage: nightly.sbatch JOB STORE NIGHT [OPTION OF HISTORY]..." >&2
    exit 2
fi
program=${LOOPFOLD:-loopfold} job=$1 store=$2 night=$3
shift 3

# A failed run must not end the job here, as the gate names it.
"$program" aggregate --serial -j "$job" -o "$store" --update --allow-rejected

# A night on which nothing ran leaves no trace in the store, so the gate cannot miss it.
if ! "$program" runs "$store" --where "night=$night" >/dev/null; then
    echo "Not judged: there is no run of night $night." >&2
    exit 1
fi
exec "$program" history "$store" --over night --fail-over 5 "$@"
