package dev.muster.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.Framing;
import dev.muster.dvm.ControlMessages.Hello;
import dev.muster.dvm.ControlMessages.Refused;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.net.ExtendedSocketOptions;

/**
 * A client's connection to a DVM, which carries any number of jobs at once. When it closes, they end.
 *
 * <p>Calls block, and an interrupt during one closes the connection. Any thread may send, and one at a time may call
 * {@link #next}. Sending on a broken connection does nothing: {@link #next} tells.
 */
public final class DvmConnection implements AutoCloseable {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final String START_AGAIN =
            "Start it again with 'muster dvm start'. A DVM of 'muster dvm exec' ends with its command.";

    private final String name;
    private final String remedyIfGone;
    private final ByteChannel channel;
    private final Framing framing = new Framing(Frame.MAX_BYTES);
    private final ByteBuffer received = ByteBuffer.allocate(BUFFER_BYTES).flip();

    private DvmConnection(String name, String remedyIfGone, ByteChannel channel) {
        this.name = name;
        this.remedyIfGone = remedyIfGone;
        this.channel = channel;
    }

    /** Connects, or refuses if the user has no such DVM on this host. */
    public static DvmConnection open(DvmFolder folder, String name) {
        return open(folder, name, START_AGAIN);
    }

    /** Greets the DVM on a channel that the caller has connected, and of which it has checked the other end. */
    public static DvmConnection over(ByteChannel channel, String name) {
        return new DvmConnection(name, START_AGAIN, channel).greeted();
    }

    private DvmConnection greeted() {
        send(Frame.VERSION, new Hello());
        return this;
    }

    /** The same, with what to tell the user if the DVM goes. */
    public static DvmConnection open(DvmFolder folder, String name, String remedyIfGone) {
        Path socket = folder.socket(name);
        if (!folder.exists()) {
            throw folder.absent(name);
        }
        try {
            SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
            if (!leadsToOwnUser(channel)) {
                channel.close();
                throw folder.ofAnotherUser(name);
            }
            return new DvmConnection(name, remedyIfGone, channel).greeted();
        } catch (IOException e) {
            throw folder.absent(name);
        }
    }

    private static boolean leadsToOwnUser(SocketChannel channel) {
        try {
            return channel.getOption(ExtendedSocketOptions.SO_PEERCRED)
                    .user()
                    .equals(Files.getOwner(DvmFolder.THIS_PROCESS));
        } catch (IOException e) {
            return false;
        }
    }

    /** A job's id must differ from those of this connection's unfinished jobs. A job that is refused has a result too. */
    public synchronized void send(long id, Record message) {
        ByteBuffer frame = new Frame(id, message).encode().asBuffer();
        try {
            while (frame.hasRemaining()) {
                channel.write(frame);
            }
        } catch (IOException e) {
            // The reader learns of it, after what the DVM may have said last.
        }
    }

    /** Waits for the next frame. Refuses if the DVM does, or if the connection has ended. */
    public Frame next() {
        Frame frame = Frame.decode(read());
        if (frame.message() instanceof Refused refused) {
            throw new Refusal(refused.problem(), refused.remedy());
        }
        return frame;
    }

    private Bytes read() {
        try {
            Bytes content = framing.next(received);
            while (content == null) {
                int count = channel.read(received.clear());
                received.flip();
                if (count < 0) {
                    throw new EOFException();
                }
                content = framing.next(received);
            }
            return content;
        } catch (IOException e) {
            throw new Refusal("the DVM '" + name + "' has gone", remedyIfGone);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
