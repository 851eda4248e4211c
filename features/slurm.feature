# Jobs inside a Slurm allocation, whose daemons srun starts.
include network
dev.muster.plm-slurm
dev.muster.ras-slurm
