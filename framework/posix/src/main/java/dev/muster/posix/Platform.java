package dev.muster.posix;

/** The few facts in which the two supported processors differ. */
public final class Platform {
    public static final boolean X86_64 = "amd64".equals(System.getProperty("os.arch"));
    public static final int SYS_WAITID = X86_64 ? 247 : 95;
    public static final int SYS_EXIT_GROUP = X86_64 ? 231 : 94;
    public static final int SYS_PIDFD_OPEN = 434;

    private Platform() {}
}
