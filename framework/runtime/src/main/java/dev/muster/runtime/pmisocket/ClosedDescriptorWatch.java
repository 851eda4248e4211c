package dev.muster.runtime.pmisocket;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A rank's output, at whose start it looks for an MPI library's complaint that {@code PMI_FD} is closed. Nothing else tells
 * a daemon so: the wrapper that closed it for its child still holds the socket.
 */
public final class ClosedDescriptorWatch implements Conduit {
    private static final int WATCHED_BYTES = 64 << 10;

    /** What MPICH, Intel MPI and MVAPICH print when their first write fails. */
    private static final String COMPLAINT = " buf=:cmd=init pmi_version=";

    private final Conduit output;
    private final Consumer<String> warn;
    private String tail = "";
    private int left = WATCHED_BYTES;

    public ClosedDescriptorWatch(Conduit output, Consumer<String> warn) {
        this.output = output;
        this.warn = warn;
    }

    @Override
    public @Nullable Bytes read() {
        Bytes data = output.read();
        if (left > 0 && data != null && !data.isEmpty()) {
            int length = Math.min(left, data.length());
            left -= length;
            String text = tail.concat(data.slice(0, length).toLatin1());
            tail = text.substring(Math.max(0, text.length() - COMPLAINT.length()));
            if (text.contains(COMPLAINT)) {
                left = 0;
                warn.accept("an MPI program found its descriptor PMI_FD closed, as a wrapper in Python leaves it\n"
                        + "Run the job with --pmi-port, or have the wrapper keep it open (close_fds=False).");
            }
        }
        return data;
    }

    @Override
    public void onReadable(@Nullable Runnable reader) {
        output.onReadable(reader);
    }

    @Override
    public void write(Bytes data) {
        output.write(data);
    }

    @Override
    public void whenWritten(Runnable callback) {
        output.whenWritten(callback);
    }

    @Override
    public void closeOutput() {
        output.closeOutput();
    }

    @Override
    public void close() {
        output.close();
    }
}
