# What every installation has: enough to run a job on one machine. A line is a bundle's symbolic name,
# or "include FEATURE".
org.apache.felix.framework
org.apache.commons.cli
com.google.gson
slf4j.api

dev.muster.core
dev.muster.compress
dev.muster.errmgr
dev.muster.ess
dev.muster.grpcomm
dev.muster.iof
dev.muster.odls
dev.muster.oob
dev.muster.plm
dev.muster.pmi
dev.muster.ras
dev.muster.rmaps
dev.muster.rmcast
dev.muster.routed
dev.muster.sstore
dev.muster.posix
dev.muster.snapshots
dev.muster.mca
dev.muster.runtime
dev.muster.sim
dev.muster.cli

dev.muster.errmgr-abort
dev.muster.grpcomm-bruck
dev.muster.grpcomm-hier
dev.muster.grpcomm-recdub
dev.muster.grpcomm-ring
dev.muster.grpcomm-tree
dev.muster.iof-console
dev.muster.iof-files
dev.muster.iof-json
dev.muster.odls-spawn
dev.muster.ras-hosts
dev.muster.rmaps-ppr
dev.muster.rmaps-rankfile
dev.muster.rmaps-round-robin
dev.muster.rmaps-seq
dev.muster.routed-binomial
dev.muster.routed-direct
dev.muster.routed-tree
