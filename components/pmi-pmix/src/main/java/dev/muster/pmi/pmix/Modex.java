package dev.muster.pmi.pmix;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;

/** What ranks have published about themselves, packed by libpmix, or the status that says why there is none. */
record Modex(int status, Bytes data) {
    static final Modex NOT_FOUND = new Modex(Library.NOT_FOUND, Bytes.EMPTY);
    static final Modex RANK_LOST = new Modex(Library.RANK_LOST, Bytes.EMPTY);

    static Modex decode(Bytes message) {
        WireReader in = new WireReader(message);
        return new Modex(in.integer(), in.rest());
    }

    Bytes encode() {
        return new WireWriter().number(status).rest(data).toBytes();
    }
}
