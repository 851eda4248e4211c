# Jobs inside any scheduler's allocation. All but Slurm's have their daemons started by ssh.
include slurm
include ssh
dev.muster.ras-lsf
dev.muster.ras-pbs
dev.muster.ras-sge
