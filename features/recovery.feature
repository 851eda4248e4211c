# Snapshots, and surviving lost ranks and nodes.
dev.muster.compress-gzip
dev.muster.compress-none
dev.muster.compress-zstd
dev.muster.sstore-central
dev.muster.sstore-stage
