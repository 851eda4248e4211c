package dev.muster.pmi.shared;

import dev.muster.core.Conduit;
import dev.muster.core.Environment;
import dev.muster.pmi.PmiSession;
import java.util.Map;

/** The session of a protocol that is spoken on {@code PMI_FD}. */
public abstract class SocketSession implements PmiSession {
    private final String version;

    protected SocketSession(String version) {
        this.version = version;
    }

    /** Begins to serve a rank that has asked for this version. */
    protected abstract void serve(int rank, Conduit socket);

    @Override
    public void prepare(int rank, Environment environment) {
        RankVariables.set(environment);
    }

    @Override
    public final boolean adopt(int rank, String greeting, Conduit socket) {
        Map<String, String> fields = Line.fields(greeting);
        boolean ours = "init".equals(fields.get("cmd")) && version.equals(fields.get("pmi_version"));
        if (ours) {
            serve(rank, socket);
        }
        return ours;
    }
}
