package dev.muster.itests.bench;

import java.nio.file.Path;

/** Where things are: Muster's installation, what setup-peers installed, and a folder that goes when the benchmark ends. */
record Setup(Path home, Path peers, Path scratch) {
    Path muster() {
        return home.resolve("bin/muster");
    }
}
