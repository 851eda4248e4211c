# Jobs on other hosts, reached by ssh.
include network
dev.muster.plm-ssh
