package dev.muster.posix;

/** A system call that failed. */
public final class Errno extends RuntimeException {
    public static final int EPERM = 1;
    public static final int ENOENT = 2;
    public static final int EINTR = 4;
    public static final int EIO = 5;
    public static final int E2BIG = 7;
    public static final int ENOEXEC = 8;
    public static final int EBADF = 9;
    public static final int EAGAIN = 11;
    public static final int ENOMEM = 12;
    public static final int EACCES = 13;
    public static final int EINVAL = 22;
    public static final int ENFILE = 23;
    public static final int EMFILE = 24;
    public static final int EPIPE = 32;
    public static final int ENOSYS = 38;

    private static final long serialVersionUID = 1L;

    private final int number;

    public Errno(String function, int number) {
        super(function + ": " + describe(number));
        this.number = number;
    }

    public static String describe(int number) {
        return Native.readString(Libc.STRERROR.call(number)).toString();
    }

    public int number() {
        return number;
    }
}
