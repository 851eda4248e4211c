package dev.muster.pmi.pmix.helper;

import dev.muster.core.Bytes;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.loader.LibraryCandidates;
import java.util.List;

/** What the helper may call in the daemon, for one job. Each call waits for its result. */
public interface DaemonSide {
    /**
     * What the daemon has settled before the helper was needed.
     *
     * @param folders the job's, which its ranks have been told of
     * @param verbosity of the daemon's log: 0 for none, 1 for info, 2 for debug
     */
    record Setup(int daemon, List<Integer> nodeRanks, Bytes folders, LibraryCandidates libraries, int verbosity) {}

    PmiHost host();

    Setup setup();

    void log(String line);

    /** If another job has ranks on this node, has the helper serve it. Then calls back. */
    void startNeighbour(String job, Runnable started);
}
