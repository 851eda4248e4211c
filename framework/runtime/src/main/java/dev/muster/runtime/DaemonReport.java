package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;

/** What a daemon tells the head once it is up. */
record DaemonReport(int index, int launcher, Bytes contact, Machine machine) {
    static DaemonReport read(WireReader in) {
        return new DaemonReport(in.integer(), in.integer(), in.bytes(), new Machine(in.integer(), in.integer()));
    }

    Bytes encode() {
        return new WireWriter()
                .number(index)
                .number(launcher)
                .bytes(contact)
                .number(machine.cores())
                .number(machine.threads())
                .toBytes();
    }
}
