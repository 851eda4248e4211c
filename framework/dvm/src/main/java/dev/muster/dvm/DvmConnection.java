package dev.muster.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jdk.net.ExtendedSocketOptions;

/**
 * A client's connection to a DVM, which carries any number of jobs at once. When it closes, they end.
 *
 * <p>Calls block, and an interrupt during one closes the connection. Any thread may send, and one at a time may call
 * {@link #next}. Sending on a broken connection does nothing: {@link #next} tells.
 */
public final class DvmConnection implements AutoCloseable {
    private static final int BUFFER_BYTES = 64 << 10;

    private final String name;
    private final SocketChannel channel;
    private final ByteBuffer received = ByteBuffer.allocate(BUFFER_BYTES).flip();

    private DvmConnection(String name, SocketChannel channel) {
        this.name = name;
        this.channel = channel;
    }

    /** Connects, or refuses if the user has no such DVM on this host. */
    public static DvmConnection open(DvmFolder folder, String name) {
        Path socket = folder.socket(name);
        if (!folder.exists()) {
            throw folder.absent(name);
        }
        try {
            DvmConnection connection = new DvmConnection(name, SocketChannel.open(UnixDomainSocketAddress.of(socket)));
            if (!connection.leadsToOwnUser()) {
                connection.close();
                throw folder.unusable("another user answers as '" + name + "'");
            }
            connection.send(Frame.Kind.HELLO, Frame.VERSION, Bytes.EMPTY);
            return connection;
        } catch (IOException e) {
            throw folder.absent(name);
        }
    }

    private boolean leadsToOwnUser() {
        try {
            return channel.getOption(ExtendedSocketOptions.SO_PEERCRED)
                    .user()
                    .equals(Files.getOwner(DvmFolder.THIS_PROCESS));
        } catch (IOException e) {
            return false;
        }
    }

    /** The id must differ from those of this connection's unfinished jobs. A job that is refused has a result too. */
    public void submit(long id, Submission job) {
        send(Frame.Kind.SUBMIT, id, job.toBytes());
    }

    /** Has the job do what {@code muster run} does at this signal. A job that has ended takes no notice. */
    public void signal(long id, int number) {
        send(Frame.Kind.SIGNAL, id, new WireWriter().number(number).toBytes());
    }

    /** Ends the job as SIGTERM would, whether it waits or runs. */
    public void cancel(long id) {
        send(Frame.Kind.CANCEL, id, Bytes.EMPTY);
    }

    /** Answers a job's oldest output. */
    public void written(long id) {
        written(id, Frame.Outcome.WRITTEN, "");
    }

    public void written(long id, Frame.Outcome outcome, String failure) {
        send(
                Frame.Kind.WRITTEN,
                id,
                new WireWriter().choice(outcome).text(failure).toBytes());
    }

    /** Asks for the hosts and waits for them, which is only right while the connection carries no job. */
    public List<DvmHost> hosts() {
        send(Frame.Kind.ASK_HOSTS, 0, Bytes.EMPTY);
        return next().reader().list(DvmHost::read);
    }

    public synchronized void send(Frame.Kind kind, long id, Bytes body) {
        ByteBuffer frame = new Frame(kind, id, body).encode().asBuffer();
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
        Frame frame =
                Frame.decode(read(Frame.length(read(Integer.BYTES).asBuffer().getInt())));
        if (frame.kind() == Frame.Kind.REFUSED) {
            WireReader in = frame.reader();
            throw new Refusal(in.text(), in.text());
        }
        return frame;
    }

    private Bytes read(int count) {
        byte[] bytes = new byte[count];
        for (int done = 0; done < count; ) {
            if (!received.hasRemaining() && !fill()) {
                throw new Refusal("the DVM '" + name + "' has gone", "Start it again with 'muster dvm start'.");
            }
            int part = Math.min(count - done, received.remaining());
            received.get(bytes, done, part);
            done += part;
        }
        return Bytes.wrap(bytes);
    }

    private boolean fill() {
        try {
            return channel.read(received.clear()) >= 0;
        } catch (IOException e) {
            return false;
        } finally {
            received.flip();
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
