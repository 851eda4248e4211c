package dev.muster.pmi.pmix.server;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.pmi.pmix.abi.Library;

/** What ranks have published about themselves, packed by libpmix, or the status that says why there is none. */
public record Modex(int status, Bytes data) {
    public static final Modex NOT_FOUND = new Modex(Library.NOT_FOUND, Bytes.EMPTY);
    public static final Modex RANK_LOST = new Modex(Library.RANK_LOST, Bytes.EMPTY);

    static Modex decode(Bytes message) {
        WireReader in = new WireReader(message);
        return new Modex(in.integer(), in.rest());
    }

    public Bytes encode() {
        return new WireWriter().number(status).rest(data).toBytes();
    }
}
