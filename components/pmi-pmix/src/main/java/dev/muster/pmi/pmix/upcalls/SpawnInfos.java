package dev.muster.pmi.pmix.upcalls;

import static java.util.Map.entry;

import dev.muster.core.Bytes;
import dev.muster.pmi.pmix.abi.Directives;
import dev.muster.pmi.pmix.abi.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The infos of a spawn, or of one of its programs. Open MPI repeats a key of the job for each program that has it. */
final class SpawnInfos {
    private static final String STDIN = "pmix.stdin";
    private static final int NO_RANK = -1;

    /** The names that MPI programs know them by. */
    private static final Map<String, String> MPI_KEYS = Map.ofEntries(
            entry("pmix.hostfile", "hostfile"),
            entry("pmix.addhost", "add-host"),
            entry("pmix.addhostfile", "add-hostfile"),
            entry("pmix.mapby", "map_by"),
            entry("pmix.ppr", "ppr"),
            entry("pmix.mapper", "mapper"),
            entry("pmix.rankby", "rank_by"),
            entry("pmix.bindto", "bind_to"),
            entry("pmix.dispmap", "display_map"),
            entry("pmix.dispmapdet", "display_map"),
            entry("pmix.prefix", "ompi_prefix"),
            entry("pmix.preloadbin", "ompi_preload_binary"),
            entry("pmix.preloadfiles", "ompi_preload_files"),
            entry(STDIN, "ompi_stdin_target"));

    /** What else changes a spawn under PRRTE. No MPI sends these, and the head refuses them by name. */
    private static final Set<String> UNSUPPORTED = Set.of(
            "pmix.abnz",
            "pmix.colproc",
            "pmix.continuous",
            "pmix.cpulist",
            "pmix.cpuperproc",
            "pmix.dbg.exec",
            "pmix.dbg.init",
            "pmix.dbg.notify",
            "pmix.debugger",
            "pmix.dnl",
            "pmix.envar.add",
            "pmix.envar.appnd",
            "pmix.envar.prepnd",
            "pmix.envar.set",
            "pmix.envar.unset",
            "pmix.exec.agnt",
            "pmix.indxargv",
            "pmix.iof.dir",
            "pmix.iof.file",
            "pmix.iof.mrg",
            "pmix.iof.rank",
            "pmix.iof.tag",
            "pmix.iof.tagdet",
            "pmix.iof.tagfull",
            "pmix.iof.ts",
            "pmix.iof.xml",
            "pmix.job.time",
            "pmix.maxrestarts",
            "pmix.mergeerrout",
            "pmix.nolocal",
            "pmix.noover",
            "pmix.outdir",
            "pmix.outfile",
            "pmix.pset.nm",
            "pmix.recover",
            "pmix.repbind",
            "pmix.runopt",
            "pmix.sp.time",
            "pmix.ssncwd",
            "pmix.tagout",
            "pmix.timeout",
            "pmix.tsout");

    private final Directives first;
    private final Map<String, List<Bytes>> keys = new LinkedHashMap<>();

    SpawnInfos(long array, long length) {
        first = new Directives(array, length);
        for (long i = 0; i < length; i++) {
            Directives one = new Directives(array + i * Directives.INFO_BYTES, 1);
            one.keys().forEach(key -> take(key, one.get(key)));
        }
    }

    /** The value is absent if it is of a kind that cannot be copied. */
    private void take(String key, Optional<Value> value) {
        boolean asksNothing = value.filter(
                        given -> !given.isTrue() || given.data().isEmpty() || (key.equals(STDIN) && isNoRank(given)))
                .isPresent();
        if (!asksNothing && (MPI_KEYS.containsKey(key) || UNSUPPORTED.contains(key))) {
            keys.computeIfAbsent(MPI_KEYS.getOrDefault(key, key), _ -> new ArrayList<>())
                    .add(value.map(Value::data).orElse(Bytes.EMPTY));
        }
    }

    private static boolean isNoRank(Value target) {
        return target.integer() == NO_RANK || target.data().toLatin1().equals("none");
    }

    Optional<Bytes> text(String key) {
        return first.text(key);
    }

    /** Returns the keys of a program, and those of its job that it has not. */
    Map<String, List<Bytes>> keysWith(SpawnInfos ofJob) {
        Map<String, List<Bytes>> all = new LinkedHashMap<>(ofJob.keys);
        all.putAll(keys);
        return all;
    }
}
