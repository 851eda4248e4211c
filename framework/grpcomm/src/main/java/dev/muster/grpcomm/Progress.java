package dev.muster.grpcomm;

import dev.muster.core.Ranges;

/**
 * How an operation stands, as far as one daemon can tell.
 *
 * @param sequence how many of the group's operations came before it
 * @param contributed the members whose contributions have reached this daemon
 * @param awaited the daemons whose messages it needs next; itself, if it is a member that has not started
 */
public record Progress(Group group, long sequence, Ranges contributed, Ranges awaited) {
    @Override
    public String toString() {
        return "operation " + sequence + " of " + group.name() + " among "
                + group.members().named("daemon") + " has "
                + (contributed.isEmpty() ? "no contribution" : "the contributions of " + contributed) + " and awaits "
                + awaited;
    }
}
