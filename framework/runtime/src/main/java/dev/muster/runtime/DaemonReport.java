package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.rmaps.Topology;

/** What a daemon tells the head once it is up. */
record DaemonReport(int index, int launcher, Bytes contact, Topology machine) {
    static DaemonReport read(WireReader in) {
        return new DaemonReport(in.integer(), in.integer(), in.bytes(), Topology.read(in));
    }

    Bytes encode() {
        WireWriter out = new WireWriter().number(index).number(launcher).bytes(contact);
        machine.write(out);
        return out.toBytes();
    }
}
