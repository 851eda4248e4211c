package dev.muster.itests.support;

/** The two programs that can stand for a job in a DVM. */
public enum Client {
    C,
    JAVA;

    /** Returns the same Muster with this client. */
    public Muster of(Muster muster) {
        return muster.env("MUSTER_JAVA_CLIENT", this == JAVA ? 1 : 0);
    }
}
