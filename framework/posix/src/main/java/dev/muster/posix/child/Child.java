package dev.muster.posix.child;

import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.posix.Platform;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.signal.Signals;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A process that Muster started. Its id stays taken until it is reaped, so signalling it is safe until then. */
public final class Child {
    private static final int P_ALL = 0;
    private static final int P_PID = 1;
    private static final int WNOHANG = 1;
    private static final int WEXITED = 4;
    private static final int WNOWAIT = 0x1000000;
    private static final int CLD_EXITED = 1;
    private static final int TIMEVAL_BYTES = 16;

    /**
     * How a process ended.
     *
     * @param signal what killed it, or 0 if it exited with {@code code}
     * @param peakKb at least Muster's own peak, from which the kernel starts counting
     */
    public record Ending(int code, int signal, long peakKb, long userUs, long systemUs) {}

    private final EpollLoop loop;
    private final int pid;
    private final int handle;
    private final @Nullable ChildWaiter waiter;

    /** May be called on any thread. A process that cannot be followed is killed, and the error thrown. */
    public Child(EpollLoop loop, int pid) {
        this.loop = loop;
        this.pid = pid;
        this.handle = Libc.SYSCALL.attempt(Platform.SYS_PIDFD_OPEN, pid, 0);
        try {
            // The call came with Linux 5.3, and an older container's filter answers it with EPERM.
            boolean missing = handle == -Errno.ENOSYS || handle == -Errno.EPERM;
            if (handle < 0 && !missing) {
                throw new Errno("pidfd_open", -handle);
            }
            this.waiter = missing ? ChildWaiter.ofProcess() : null;
        } catch (Errno e) {
            Libc.KILL.call(-pid, Signals.KILL);
            Libc.WAITPID.attempt(pid, 0, 0);
            throw e;
        }
    }

    public int pid() {
        return pid;
    }

    public void onEnd(Consumer<Ending> ended) {
        if (waiter != null) {
            waiter.onEnd(this, ending -> loop.post(() -> ended.accept(ending)));
            return;
        }
        loop.watch(handle, EpollLoop.READABLE, () -> {
            Ending ending = ending();
            if (ending != null) {
                loop.unwatch(handle);
                Descriptors.close(handle);
                ended.accept(ending);
            }
        });
    }

    public void reap() {
        Libc.WAITPID.call(pid, 0, WNOHANG);
        if (waiter != null) {
            waiter.wake();
        }
    }

    /** Blocks until some child of this process has ended and is not reaped, or there is no child. */
    static void awaitAnyEnded() {
        Libc.SYSCALL.attempt(Platform.SYS_WAITID, P_ALL, 0, 0, WEXITED | WNOWAIT, 0);
    }

    void throwOnLoop(Errno error) {
        loop.post(() -> {
            throw error;
        });
    }

    @Nullable
    Ending ending() {
        try (Memory memory = new Memory()) {
            long info = memory.allocate(128);
            long usage = memory.allocate(ThisProcess.RUSAGE_BYTES);
            // The system call, unlike the C function, also gives the usage.
            Libc.SYSCALL.require(Platform.SYS_WAITID, P_PID, pid, info, WEXITED | WNOHANG | WNOWAIT, usage);
            if (Native.intAt(info + 16) == 0) {
                return null;
            }
            int value = Native.intAt(info + 24);
            long peakKb = Native.longAt(usage + ThisProcess.MAXRSS_OFFSET);
            boolean exited = Native.intAt(info + 8) == CLD_EXITED;
            return new Ending(
                    exited ? value : 0, exited ? 0 : value, peakKb, micros(usage), micros(usage + TIMEVAL_BYTES));
        }
    }

    private static long micros(long timeval) {
        return Native.longAt(timeval) * 1_000_000 + Native.longAt(timeval + Long.BYTES);
    }
}
