package dev.muster.filem.broadcast;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.filem.Filem;
import dev.muster.filem.PreloadList;
import dev.muster.filem.Preloader;
import dev.muster.files.TreeWalk;
import dev.muster.routed.Messenger;
import java.io.IOException;
import java.nio.file.Path;

/** The head reads each file once, and sends it down the tree of daemons. */
@Provides(framework = Filem.FRAMEWORK, name = "broadcast", priority = 50)
public final class BroadcastFilem implements Filem {
    static TreeWalk walk(PreloadList files, Path parent) {
        return new TreeWalk(files.sources(), new PreloadRule(files.programs(), parent));
    }

    @Override
    public void check(PreloadList files, Path parent) throws IOException {
        walk(files, parent).visitAll();
    }

    @Override
    public Preloader open(Node node, Messenger messenger, PreloadList files, Preloader.Listener listener) {
        return new BroadcastPreloader(node, messenger, files, listener);
    }
}
