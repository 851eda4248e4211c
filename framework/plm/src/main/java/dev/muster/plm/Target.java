package dev.muster.plm;

import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import org.jspecify.annotations.Nullable;

/** A daemon to start: its index among the daemons, where, and as whom if not as oneself. */
public record Target(int index, String host, @Nullable String user) {
    public static Target read(WireReader in) {
        int index = in.integer();
        String host = in.text();
        String user = in.text();
        return new Target(index, host, user.isEmpty() ? null : user);
    }

    public void write(WireWriter out) {
        out.number(index).text(host).text(user == null ? "" : user);
    }
}
