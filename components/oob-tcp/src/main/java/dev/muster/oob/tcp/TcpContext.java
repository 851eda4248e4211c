package dev.muster.oob.tcp;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.oob.Oob;
import java.time.Duration;
import org.slf4j.Logger;

/** What all the connections of one transport share. */
record TcpContext(
        Node node, Bytes secret, Duration connectTimeout, Poller poller, ConnectionPool pool, NameResolver names) {
    Loop loop() {
        return node.loop();
    }

    Logger log() {
        return node.log(Oob.FRAMEWORK);
    }
}
