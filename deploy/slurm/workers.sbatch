#!/bin/bash
# An array of Dowser workers, with one GPU each. Options before this file's name override those
# below, and arguments after it go to `dowser work`:
#   sbatch --array=1-16 workers.sbatch --access ~/cluster.access
#   DOWSER_BACKEND=cpu sbatch --gres=none --cpus-per-task=32 workers.sbatch --access ~/cluster.access
#
#SBATCH --job-name=dowser
#SBATCH --array=1-4
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=1
#SBATCH --mem=2G
#SBATCH --time=4:00:00
#SBATCH --output=dowser-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
# On this signal the worker hands its lease back and exits with 0, before the time limit.
#SBATCH --signal=B:TERM@60
set -euo pipefail

if ! command -v dowser >/dev/null; then
  echo "dowser is not in PATH on $(hostname). Unpack its tarball where the nodes can read it," \
    "and add the bin folder to PATH before you run sbatch." >&2
  exit 1
fi

# The worker sees the GPUs of CUDA_VISIBLE_DEVICES, which Slurm sets. Not every cluster binds a
# task to its CPUs, so their number is passed on. Both variables yield to flags.
export DOWSER_BACKEND=${DOWSER_BACKEND:-cuda}
export DOWSER_THREADS=$SLURM_CPUS_PER_TASK

# By `exec`, Slurm's signals reach the worker itself.
exec dowser work --exit-when-idle "$@"
