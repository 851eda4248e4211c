package dev.muster.server.client;

import dev.muster.core.Bytes;
import dev.muster.dvm.ControlMessages.InputFailed;
import dev.muster.dvm.ControlMessages.InputRead;
import dev.muster.dvm.ControlMessages.Tail;
import dev.muster.dvm.DvmConnection;
import dev.muster.posix.process.OtherProcess;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.signal.Signals;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** Reads standard input for a job in a DVM, when the DVM asks for it. */
final class InputSender {
    private static final int CHUNK_BYTES = 128 << 10;
    private static final long RETRY_NS = 20_000_000;

    private final DvmConnection dvm;
    private final long job;
    private final FileChannel input = new FileInputStream(FileDescriptor.in).getChannel();
    private final Semaphore wanted = new Semaphore(0);
    private boolean started;

    InputSender(DvmConnection dvm, long job) {
        this.dvm = dvm;
        this.job = job;
    }

    void sendNext() {
        wanted.release();
        if (!started) {
            started = true;
            Thread reader = new Thread(this::forward, "muster-stdin");
            reader.setDaemon(true);
            reader.start();
        }
    }

    private void forward() {
        // A read of the terminal from the background then fails, rather than stopping the process.
        Signals.ignore(Signals.TTIN);
        ByteBuffer buffer = ByteBuffer.allocate(CHUNK_BYTES);
        while (true) {
            wanted.acquireUninterruptibly();
            try {
                read(buffer.clear());
                dvm.send(job, new InputRead(new Tail(Bytes.wrap(buffer.array()).slice(0, buffer.position()))));
            } catch (IOException e) {
                dvm.send(job, new InputFailed(new Tail(String.valueOf(e.getMessage()))));
            }
        }
    }

    /** Leaves the buffer empty at the end. */
    private void read(ByteBuffer buffer) throws IOException {
        OtherProcess self = new OtherProcess(ThisProcess.id());
        // The terminal may be handed over between a read that fails and the look at why.
        for (int failures = 0; failures < 2; LockSupport.parkNanos(RETRY_NS)) {
            try {
                if (input.read(buffer) != 0) {
                    return;
                }
            } catch (IOException e) {
                // A terminal that has gone, and the input that nohup makes unreadable, have simply ended.
                if (self.terminalSize(0).isEmpty() && !"Bad file descriptor".equals(e.getMessage())) {
                    throw e;
                }
                failures = "Input/output error".equals(e.getMessage()) && self.isInBackground() ? 0 : failures + 1;
            }
        }
    }
}
