include base
dev.muster.errmgr-continue
compress-gzip
