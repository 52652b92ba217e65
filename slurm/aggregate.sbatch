#!/bin/bash
#SBATCH --job-name=loopfold
#SBATCH --ntasks=8
#SBATCH --time=00:30:00
#SBATCH --output=loopfold-%j.out
#
# Runs `loopfold aggregate` on the job's tasks, and ends with its exit status.
#
#   sbatch -A ACCOUNT -p PARTITION aggregate.sbatch [ARGUMENT OF AGGREGATE]...
#
# Without arguments it runs job.json, or in a checkout the samples. The program is $LOOPFOLD, else
# the loopfold on PATH, else build/loopfold. Load the modules it was built with before submitting.
set -eu

program=${LOOPFOLD:-$(command -v loopfold || echo build/loopfold)}
if ! found=$(command -v "$program"); then
    echo "aggregate.sbatch: no loopfold here: put it on PATH, or set LOOPFOLD to its path" >&2
    exit 2
fi

if (($# == 0)); then
    if [[ ! -e job.json && -e jobs/samples.json ]]; then
        set -- -j jobs/samples.json
    else
        set -- -j job.json
    fi
fi

# Without an MPI plugin, srun starts unconnected copies. The user's choice, then the site's, stands.
if [[ -z ${SLURM_MPI_TYPE:-} ]] &&
    scontrol show config | grep -Eq '^MpiDefault *= *(none|\(null\))'; then
    if ldd "$found" | grep -Eq 'libopen-pal|libpmix'; then
        export SLURM_MPI_TYPE=pmix
    else
        export SLURM_MPI_TYPE=pmi2
    fi
fi

# Killing the other tasks at the first non-zero status would turn status 3 into a signal's. Should
# a task die and MPI not notice, --wait ends the others.
exec srun --kill-on-bad-exit=0 --wait=60 "$found" aggregate "$@"
