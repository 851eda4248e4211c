package dev.muster.runtime.terminal;

import dev.muster.core.Bytes;
import dev.muster.routed.shared.TypedMessenger;

/** What the head and the daemon of the rank with the terminal say to each other, beside that rank's output. */
final class TerminalMessages {
    private TerminalMessages() {}

    /** The rank has started. It comes before the rank's output. */
    record TerminalOpened() implements TypedMessenger.Bulk {}

    /** The rank has exited. It comes after the rank's output. */
    record TerminalClosed() implements TypedMessenger.Bulk {}

    record KeysForRank(Bytes keys) {}

    /** The rank's terminal has taken this many more bytes. */
    record KeysTaken(int count) {}

    record SizeForRank(int size) {}
}
