package dev.muster.ess.daemon;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.ess.JavaRankProtocol;
import dev.muster.ess.Membership;
import dev.muster.oob.Transport;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;

/** What the daemon has told a rank. */
final class DaemonMembership implements Membership {
    /** Even at four bytes each, that many fit a request. */
    private static final int MAX_MESSAGE_CHARS = 8192;

    private final DaemonLink link;
    private final int rank;
    private final int epoch;
    private final Namespace namespace;
    private final Bytes key;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    DaemonMembership(DaemonLink link, int rank, int epoch) {
        this.link = link;
        this.rank = rank;
        this.epoch = epoch;
        WireReader welcome = link.ask(
                JavaRankProtocol.HELLO,
                new WireWriter().number(JavaRankProtocol.VERSION).number(rank));
        namespace = Namespace.read(welcome);
        key = welcome.bytes();
        for (int left = welcome.integer(); left > 0; left--) {
            settings.put(welcome.text(), welcome.text());
        }
    }

    @Override
    public Namespace namespace() {
        return namespace;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int epoch() {
        return epoch;
    }

    @Override
    public Bytes key() {
        return key;
    }

    @Override
    public Map<String, String> settings() {
        return Collections.unmodifiableMap(settings);
    }

    @Override
    public IntFunction<Bytes> contacts(Transport own) {
        WireReader table = link.ask(JavaRankProtocol.CONTACT, new WireWriter().bytes(own.contact()));
        Bytes[] contacts = new Bytes[namespace.size()];
        for (int left = contacts.length; left > 0; left--) {
            contacts[table.integer()] = table.bytes();
        }
        return peer -> contacts[peer];
    }

    @Override
    public void watch(Listener listener) {
        link.watch(listener);
    }

    @Override
    public boolean abort(int status, String message) {
        String shown = message.length() > MAX_MESSAGE_CHARS ? message.substring(0, MAX_MESSAGE_CHARS) + "..." : message;
        return link.tell(JavaRankProtocol.ABORT, new WireWriter().number(status).text(shown));
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            link.tell(JavaRankProtocol.FINALIZE, new WireWriter());
            link.close();
        }
    }
}
