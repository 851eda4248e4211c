# Jobs inside a scheduler's allocation.
dev.muster.plm-slurm
dev.muster.ras-lsf
dev.muster.ras-pbs
dev.muster.ras-sge
dev.muster.ras-slurm
