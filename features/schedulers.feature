# Jobs inside any scheduler's allocation. ssh starts the daemons where the scheduler does not.
include slurm
include ssh
dev.muster.plm-lsf
dev.muster.plm-pbs
dev.muster.plm-sge
dev.muster.ras-lsf
dev.muster.ras-pbs
dev.muster.ras-sge
