package dev.muster.boot;

import dev.muster.dist.Distribution;
import dev.muster.installed.InstalledBundles;
import dev.muster.server.node.Product;
import java.nio.file.Path;
import java.util.function.Consumer;

/** The installation that is running, which can also build others from its parts. */
final class InstalledProduct extends InstalledBundles implements Product {
    InstalledProduct(Path home) {
        super(home);
    }

    @Override
    public Path buildDistribution(Path siteFile, Path folder, boolean jlink, Consumer<String> warn) {
        return Distribution.build(this, siteFile, folder, jlink, warn);
    }
}
