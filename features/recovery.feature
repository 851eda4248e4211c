# Snapshots, and surviving lost ranks and nodes.
