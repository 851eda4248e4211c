package dev.muster.dvm;

import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;

/**
 * One of a DVM's hosts.
 *
 * @param used the slots that jobs hold
 * @param state a word in lower case, such as "up"
 */
public record DvmHost(String name, int slots, int used, String state) {
    public static DvmHost read(WireReader in) {
        return new DvmHost(in.text(), in.integer(), in.integer(), in.text());
    }

    public void write(WireWriter out) {
        out.text(name).number(slots).number(used).text(state);
    }
}
