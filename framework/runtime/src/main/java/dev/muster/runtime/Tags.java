package dev.muster.runtime;

/** The runtime's own messages. */
final class Tags {
    // Up the tree in which daemons were started, neighbour to neighbour.
    static final String DAEMON_UP = "up";
    static final String DAEMON_FAILED = "failed";
    static final String DAEMON_LOST = "lost";
    static final String DAEMON_LOG = "log";
    static final String PULSE = "pulse";

    // Down that tree.
    static final String SUSPEND = "suspend";
    static final String DISMISS = "dismiss";

    // Down the routing tree, which it installs.
    static final String WIRE_UP = "wire";

    // From the head.
    static final String LAUNCH = "launch";
    static final String FORGET = "forget";
    static final String ERRAND_DONE = "errand.done";
    static final String FOREIGN_QUESTION = "foreign";
    static final String RANKS_LOST = "ranks.lost";
    static final String SIGNAL = "signal";
    static final String END = "end";
    static final String RANK_DEPARTED = "departed";
    static final String SURVEY = "survey";
    static final String INPUT = "in";
    static final String OUTPUT_CREDIT = "out.credit";

    // To the head.
    static final String ERRAND = "errand";
    static final String RANKS_STARTED = "all.started";
    static final String RANKS_CONNECTED = "all.connected";
    static final String RANK_EXITED = "exited";
    static final String FAILURE = "failure";
    static final String WARNING = "warning";
    static final String RANKS_GONE = "gone";

    static final String RESULT = "result";
    static final String LONG_WAIT = "slow";
    static final String RANK_STARTED = "started";
    static final String RANK_FINISHED = "finished";
    static final String OUTPUT = "out";
    static final String OUTPUT_OF_RANK_ENDED = "out.rank";
    static final String OUTPUT_ENDED = "out.end";
    static final String INPUT_CREDIT = "in.credit";

    // Between the doctor and a daemon that it started.
    static final String EXAMINE = "examine";
    static final String FINDINGS = "findings";

    // Between any two daemons.
    static final String PMI_QUESTION = "pmi.ask";
    static final String PMI_ANSWER = "pmi.answer";

    private Tags() {}
}
