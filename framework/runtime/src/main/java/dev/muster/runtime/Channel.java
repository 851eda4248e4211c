package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.Router;
import org.jspecify.annotations.Nullable;

/** The messages of one launch, whose tags are its own. A broadcast goes to the launch's daemons. */
final class Channel implements Messenger {
    private static final char END_OF_PREFIX = '/';

    private final Router router;
    private final String prefix;
    private final Ranges daemons;
    private final @Nullable Containment containment;

    Channel(Router router, int launch, Ranges daemons) {
        this(router, launch, daemons, null);
    }

    Channel(Router router, int launch, Ranges daemons, @Nullable Containment containment) {
        this.containment = containment;
        this.router = router;
        this.prefix = prefixOf(launch);
        this.daemons = daemons;
    }

    static String prefixOf(int launch) {
        return Integer.toString(launch) + END_OF_PREFIX;
    }

    /** Returns -1 for a tag that belongs to no launch. */
    static int launchOf(String tag) {
        int end = tag.indexOf(END_OF_PREFIX);
        return end < 0 ? -1 : Integer.parseInt(tag, 0, end, 10);
    }

    void tellHead(String tag, WireWriter message) {
        send(Router.HEAD, tag, Lane.CONTROL, message.toBytes());
    }

    @Override
    public int self() {
        return router.self();
    }

    @Override
    public Routes routes() {
        return router.routes();
    }

    @Override
    public void listen(String tag, Receiver receiver) {
        Containment guard = containment;
        router.listen(
                prefix + tag,
                guard == null ? receiver : (from, message) -> guard.execute(() -> receiver.received(from, message)));
    }

    @Override
    public void send(int to, String tag, Lane lane, Bytes message) {
        router.send(to, prefix + tag, lane, message);
    }

    @Override
    public void sendDirect(int to, String tag, Lane lane, Bytes message) {
        router.sendDirect(to, prefix + tag, lane, message);
    }

    @Override
    public boolean reachesAnyPeer() {
        return router.reachesAnyPeer();
    }

    @Override
    public String rackOf(int member) {
        return router.rackOf(member);
    }

    @Override
    public void broadcast(String tag, Lane lane, Bytes message) {
        router.multicast(daemons, prefix + tag, lane, message);
    }
}
