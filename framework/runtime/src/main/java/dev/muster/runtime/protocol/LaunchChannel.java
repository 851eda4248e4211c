package dev.muster.runtime.protocol;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.JobLoop;

/**
 * Carries the messages of one launch, under tags of its own, so that none reaches a later launch.
 *
 * @param daemons those that a broadcast goes to
 * @param loop runs the receivers
 */
public record LaunchChannel(Router router, int launch, Ranges daemons, JobLoop loop) implements Messenger {
    private static final char END_OF_PREFIX = '/';

    public static String prefixOf(int launch) {
        return Integer.toString(launch) + END_OF_PREFIX;
    }

    /** Returns -1 for a tag that belongs to no launch. */
    public static int launchOf(String tag) {
        int end = tag.indexOf(END_OF_PREFIX);
        return end < 0 ? -1 : Integer.parseInt(tag, 0, end, 10);
    }

    public TypedMessenger typed() {
        return new TypedMessenger(this);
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
        router.listen(prefixOf(launch) + tag, (from, message) -> loop.execute(() -> receiver.received(from, message)));
    }

    @Override
    public void send(int to, String tag, Lane lane, Bytes message) {
        router.send(to, prefixOf(launch) + tag, lane, message);
    }

    @Override
    public void sendDirect(int to, String tag, Lane lane, Bytes message) {
        router.sendDirect(to, prefixOf(launch) + tag, lane, message);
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
        router.multicast(daemons, prefixOf(launch) + tag, lane, message);
    }
}
