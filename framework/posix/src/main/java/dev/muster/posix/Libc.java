package dev.muster.posix;

import dev.muster.core.Refusal;
import java.util.Locale;

/** The functions of the C library that Muster calls, all of which glibc 2.28 has. Each is looked up at its first use. */
public enum Libc {
    ACCEPT4,
    ACCESS,
    BIND,
    CALLOC,
    CFMAKERAW,
    CHDIR,
    CHMOD,
    CLOSE,
    CONNECT,
    DLCLOSE,
    DLERROR,
    DLOPEN,
    DLSYM,
    DUP2,
    EPOLL_CREATE1,
    EPOLL_CTL,
    EPOLL_WAIT,
    EVENTFD,
    EVENTFD_READ,
    READLINK,
    EVENTFD_WRITE,
    FCHDIR,
    FCNTL,
    FLOCK,
    FREE,
    FTRUNCATE,
    GETCWD,
    GETPAGESIZE,
    GETPEERNAME,
    GETPGRP,
    GETRANDOM,
    GETRLIMIT,
    GETSID,
    GETSOCKNAME,
    GETSOCKOPT,
    GETUID,
    GETGID,
    GNU_GET_LIBC_VERSION,
    INOTIFY_ADD_WATCH,
    INOTIFY_INIT1,
    INOTIFY_RM_WATCH,
    IOCTL,
    ISATTY,
    KILL,
    LISTEN,
    LSEEK,
    MALLOC,
    MKDIR,
    OPEN,
    PIPE2,
    POLL,
    POSIX_SPAWN,
    POSIX_SPAWNATTR_INIT,
    POSIX_SPAWNATTR_SETFLAGS,
    POSIX_SPAWNATTR_SETSIGDEFAULT,
    POSIX_SPAWN_FILE_ACTIONS_ADDCLOSE,
    POSIX_SPAWN_FILE_ACTIONS_ADDDUP2,
    POSIX_SPAWN_FILE_ACTIONS_ADDOPEN,
    POSIX_SPAWN_FILE_ACTIONS_DESTROY,
    POSIX_SPAWN_FILE_ACTIONS_INIT,
    RAISE,
    READ,
    RECVMSG,
    SCHED_GETAFFINITY,
    SCHED_SETAFFINITY,
    SENDMSG,
    SETENV,
    SETRLIMIT,
    SETSID,
    SETSOCKOPT,
    SHUTDOWN,
    SIGACTION,
    SIGIGNORE,
    SIGNAL,
    SIGRELSE,
    SOCKET,
    SOCKETPAIR,
    STRERROR,
    STRLEN,
    SYSCALL,
    TCGETATTR,
    TCGETPGRP,
    TCSETATTR,
    UMASK,
    UNLOCKPT,
    UNSHARE,
    WAITPID,
    WRITE;

    @SuppressWarnings("ImmutableEnumChecker") // A cache: every thread would find the same address.
    private volatile long address;

    /** Returns the function's whole result. */
    public long call(long... arguments) {
        return Native.call(address(), arguments);
    }

    public long address() {
        long function = address;
        if (function == 0) {
            String name = name().toLowerCase(Locale.ROOT);
            function = Native.find(name);
            if (function == 0) {
                throw new Refusal(
                        "this machine's C library lacks " + name, "Muster needs Linux with glibc 2.28 or newer.");
            }
            address = function;
        }
        return function;
    }

    /** For a function that fails with -1: returns its result or the negated {@code errno}, and outlasts signals. */
    public int attempt(long... arguments) {
        while (true) {
            int result = (int) call(arguments);
            if (result != -1) {
                return result;
            }
            if (Native.errno() != Errno.EINTR) {
                return -Native.errno();
            }
        }
    }

    /** Like {@link #attempt}, but throws on failure. */
    public int require(long... arguments) {
        int result = attempt(arguments);
        if (result < 0) {
            throw new Errno(name().toLowerCase(Locale.ROOT), -result);
        }
        return result;
    }
}
