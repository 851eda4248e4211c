package dev.muster.ras;

import java.util.List;

/** The hosts that the user named for one program. Each list has a host once, with its mentions added up. */
public final class NamedHosts {
    private final List<Host> hostOption;
    private final List<Host> hostfile;

    public NamedHosts(List<Host> hostOption, List<Host> hostfile) {
        this.hostOption = List.copyOf(hostOption);
        this.hostfile = List.copyOf(hostfile);
    }

    /** From {@code --host}; empty if there was none. */
    public List<Host> hostOption() {
        return hostOption;
    }

    /** From {@code --hostfile}; empty if there was none. */
    public List<Host> hostfile() {
        return hostfile;
    }
}
