# What MPI libraries need of a launcher.
dev.muster.pmi-pmi1
dev.muster.pmi-pmi2
dev.muster.pmi-pmix
