# Ranks that use the Java library.
include network
dev.muster.ess-alps
dev.muster.ess-daemon
dev.muster.ess-env
dev.muster.ess-singleton
dev.muster.ess-slurm
dev.muster.pmi-java
dev.muster.rmcast-tree
dev.muster.rmcast-udp
