package dev.muster.oob.stdio;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.oob.Oob;
import dev.muster.oob.Transport;

/** Frames over the streams on which daemons were started. These are private, so the secret is not needed. */
@Provides(framework = Oob.FRAMEWORK, name = "stdio", priority = 10)
public final class StdioOob implements Oob {
    @Override
    public Transport open(Node node, Bytes secret, Transport.Listener listener) {
        return new StdioTransport(node.loop(), listener);
    }
}
