package dev.muster.server.control;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.Framing;
import dev.muster.core.text.ProblemAndRemedy;
import dev.muster.dvm.ControlMessages.CancelJob;
import dev.muster.dvm.ControlMessages.Hello;
import dev.muster.dvm.ControlMessages.Refused;
import dev.muster.dvm.Frame;
import dev.muster.posix.Descriptors;
import dev.muster.posix.io.FdConduit;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.socket.PassedDescriptors;
import dev.muster.posix.socket.Sockets;
import dev.muster.server.node.Invocation;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The head's end of a local connection. It checks the client's version, and passes on the frames that follow. */
public final class ClientConnection {
    /** Both calls come on the loop. */
    public interface FrameHandler {
        /** If it throws, the client is refused. */
        void received(Frame frame);

        /** Called once, whichever end has closed. */
        void closed();
    }

    /** All that the {@code muster kill} of version 0.1.0 sends. It would take a hang-up for the end of the job. */
    private static final Bytes RELEASED_KILL = Bytes.utf8("k");

    private final Invocation invocation;
    private final String headName;
    private final Conduit conduit;
    private final int pid;
    private final Framing framing = new Framing(Frame.MAX_BYTES);
    private final int socket;
    private @Nullable FrameHandler receiver;
    private @Nullable IntConsumer descriptorTaker;
    private boolean greeted;
    private boolean closed;

    private ClientConnection(Invocation invocation, String headName, int socket) {
        this.invocation = invocation;
        this.headName = headName;
        this.socket = socket;
        pid = Sockets.peerProcess(socket);
        conduit = FdConduit.socket(invocation.loop(), socket);
    }

    /**
     * Returns nothing if no client waits. It hangs up on one of another user.
     *
     * @param headName what a refusal calls this end, such as "the DVM 'a'"
     */
    public static Optional<ClientConnection> accept(Invocation invocation, String headName, int listener) {
        int socket = Sockets.accept(listener);
        if (socket < 0) {
            return Optional.empty();
        }
        if (Sockets.peerUser(socket) != ThisProcess.user()) {
            Descriptors.close(socket);
            return Optional.empty();
        }
        return Optional.of(new ClientConnection(invocation, headName, socket));
    }

    /** The client's process id. */
    public int pid() {
        return pid;
    }

    /** The taker gets the descriptor that comes with the client's first byte, if one does. */
    public void takeDescriptor(IntConsumer taker) {
        descriptorTaker = taker;
    }

    public void listen(FrameHandler taker) {
        receiver = taker;
        conduit.onReadable(() -> read(taker));
    }

    public void send(long id, Record message) {
        if (!closed) {
            conduit.write(new Frame(id, message).encode());
        }
    }

    /** Does not call back if the connection closes first. */
    public void whenWritten(Runnable callback) {
        conduit.whenWritten(callback);
    }

    /** Says why, and hangs up. */
    public void refuse(String problem, String remedy) {
        send(0, new Refused(problem, remedy));
        close();
    }

    public void close() {
        if (!closed) {
            closed = true;
            conduit.close();
            if (receiver != null) {
                receiver.closed();
            }
        }
    }

    private void read(FrameHandler taker) {
        if (descriptorTaker != null) {
            PassedDescriptors.peek(socket).ifPresent(descriptorTaker);
        }
        Bytes more = conduit.read();
        if (more != null && !more.isEmpty()) {
            descriptorTaker = null;
        }
        if (more == null) {
            close();
            return;
        }
        if (!greeted && more.equals(RELEASED_KILL)) {
            taker.received(new Frame(0, new CancelJob()));
            return;
        }
        try {
            ByteBuffer input = more.asBuffer();
            for (Bytes content = framing.next(input); content != null && !closed; content = framing.next(input)) {
                if (greeted) {
                    taker.received(Frame.decode(content));
                } else {
                    greet(Frame.decode(content));
                }
            }
        } catch (Refusal e) {
            ProblemAndRemedy why = ProblemAndRemedy.of(e.getMessage());
            refuse(why.problem(), why.remedy());
        } catch (ProtocolException | RuntimeException e) {
            refuse(headName + " cannot make sense of this client", "Use " + invocation.launcher() + ".");
        }
    }

    private void greet(Frame frame) {
        if (!(frame.message() instanceof Hello) || frame.id() != Frame.VERSION) {
            throw new Refusal(
                    headName + " is another version of Muster ("
                            + invocation.product().version() + ", protocol " + Frame.VERSION
                            + ") than this client (protocol " + frame.id() + ")",
                    "Use " + invocation.launcher() + ", or end it with 'kill " + ThisProcess.id()
                            + "' and start it again.");
        }
        greeted = true;
    }
}
