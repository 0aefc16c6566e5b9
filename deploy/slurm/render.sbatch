#!/bin/bash
# sbatch --array=0-15 render.sbatch JOB_FILE --out FOLDER [OPTION...]
# To finish a job that was cut short, submit it again. For GPUs, give sbatch --gpus=1.
#SBATCH --job-name=farlight
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#SBATCH --requeue
exec farlight render --shard auto "$@"
