# Jobs on other hosts, reached by ssh.
dev.muster.oob-stdio
dev.muster.oob-tcp
dev.muster.plm-ssh
