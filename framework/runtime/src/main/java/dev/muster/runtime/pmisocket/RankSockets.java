package dev.muster.runtime.pmisocket;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import dev.muster.core.Refusal;
import dev.muster.pmi.PmiSession;
import dev.muster.services.LocalSockets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One rank's PMI connections: the socket that it inherits, and those to its port. It hands each conversation to a session. */
public final class RankSockets {
    private static final String OLDEST_GREETING = "cmd=init pmi_version=1 pmi_subversion=1";

    private final Loop loop;
    private final int rank;
    private final int size;
    private final Collection<PmiSession> sessions;
    private final Consumer<String> notUnderstood;
    private final List<PmiSocket> open = new ArrayList<>();
    private final PmiSocket.Listener greetings = new Greetings();
    private LocalSockets.@Nullable ListeningPort port;
    private @Nullable PmiSocket inherited;
    private @Nullable PmiSocket inConversation;

    /** {@code notUnderstood} gets a first line that no session takes. */
    public RankSockets(Loop loop, int rank, int size, Collection<PmiSession> sessions, Consumer<String> notUnderstood) {
        this.loop = loop;
        this.rank = rank;
        this.size = size;
        this.sessions = sessions;
        this.notUnderstood = notUnderstood;
    }

    /** Opens the rank's port and returns its number. It has its own, since a PMI-2 client greets before it says who it is. */
    public int listen(LocalSockets sockets, Consumer<Refusal> fail) {
        port = sockets.listenOnLoopback(new LocalSockets.Listener() {
            @Override
            public void accepted(Conduit connection) {
                add(connection).awaitGreeting();
            }

            @Override
            public void failed(Refusal reason) {
                fail.accept(reason);
            }
        });
        return port.number();
    }

    /** Takes the daemon's end of the socket that the rank has started with. */
    public void attach(Conduit socket) {
        inherited = add(socket);
        inherited.awaitGreeting();
    }

    /** Waits for the next program of a rank that is a script. */
    public void conversationEnded() {
        if (inConversation != null) {
            inConversation.awaitGreeting();
            inConversation = null;
        }
    }

    /** A second call does nothing. */
    public void close() {
        if (port != null) {
            port.close();
        }
        for (PmiSocket socket : open) {
            socket.close();
        }
        open.clear();
        inConversation = null;
    }

    private PmiSocket add(Conduit connection) {
        PmiSocket socket = new PmiSocket(loop, connection, greetings);
        open.add(socket);
        return socket;
    }

    private boolean offer(PmiSocket socket, String greeting) {
        inConversation = socket;
        for (PmiSession session : sessions) {
            if (session.adopt(rank, greeting, socket)) {
                return true;
            }
        }
        return false;
    }

    private final class Greetings implements PmiSocket.Listener {
        @Override
        public void greeted(PmiSocket socket, String greeting) {
            if (greeting.startsWith("cmd=initack")) {
                // A client on a port asks for what the others read from their variables.
                socket.write(Bytes.latin1(
                        "cmd=initack\ncmd=set size=" + size + "\ncmd=set rank=" + rank + "\ncmd=set debug=0\n"));
                socket.awaitGreeting();
            } else if (!offer(socket, greeting)) {
                negotiate(socket, greeting);
            }
        }

        /** A client names the highest version that it has, and the answer says which one is used. */
        private void negotiate(PmiSocket socket, String greeting) {
            boolean isInit = greeting.matches("(.*\\s)?cmd=init(\\s.*)?");
            boolean isNewer = isInit && greeting.matches("(.*\\s)?pmi_version=([2-9]|[1-9][0-9]+)(\\s.*)?");
            if (isNewer && offer(socket, OLDEST_GREETING)) {
                return;
            }
            if (isInit) {
                socket.write(Bytes.latin1("cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=-1\n"));
            }
            notUnderstood.accept(greeting);
        }

        @Override
        public void ended(PmiSocket socket) {
            if (!socket.equals(inherited) && open.remove(socket)) {
                socket.close();
            }
        }
    }
}
