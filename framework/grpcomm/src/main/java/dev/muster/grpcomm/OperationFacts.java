package dev.muster.grpcomm;

/** What all members of an operation know alike before it starts. The size of the data is not among that. */
public final class OperationFacts {
    /** From here, the root's sending all data to each child usually costs more than new connections do. */
    private static final int LARGE_FROM = 64;

    private final int members;
    private final boolean barrier;
    private final boolean reachesAnyPeer;

    private OperationFacts(int members, boolean barrier, boolean reachesAnyPeer) {
        this.members = members;
        this.barrier = barrier;
        this.reachesAnyPeer = reachesAnyPeer;
    }

    /** Describes an allgather among that many members, which reach each other directly. */
    public static OperationFacts allgather(int members) {
        return new OperationFacts(members, false, true);
    }

    /** Describes a barrier among that many members, which reach each other directly. */
    public static OperationFacts barrier(int members) {
        return new OperationFacts(members, true, true);
    }

    /** Returns the same operation on a transport whose messages all follow the routing tree. */
    public OperationFacts withoutDirectLinks() {
        return new OperationFacts(members, barrier, false);
    }

    /** How many daemons, or Java ranks, take part. */
    public int members() {
        return members;
    }

    /** Whether every member knows that no contribution has data. */
    public boolean isBarrier() {
        return barrier;
    }

    /** What {@link dev.muster.routed.Messenger#reachesAnyPeer} will say. */
    public boolean reachesAnyPeer() {
        return reachesAnyPeer;
    }

    /**
     * Whether Muster reckons that exchanges between peers beat the routing tree, whose links are open already. Today that
     * is an allgather among 64 or more members that reach each other directly. A later release may move the limit.
     */
    public boolean favoursDirectExchange() {
        return !barrier && reachesAnyPeer && members >= LARGE_FROM;
    }

    @Override
    public String toString() {
        return (barrier ? "a barrier" : "an allgather") + " among " + members
                + (reachesAnyPeer ? "" : ", without direct links");
    }
}
