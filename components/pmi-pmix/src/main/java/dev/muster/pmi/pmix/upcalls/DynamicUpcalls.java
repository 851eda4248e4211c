package dev.muster.pmi.pmix.upcalls;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.pmi.MpiConventions;
import dev.muster.pmi.OtherJobs.Program;
import dev.muster.pmi.OtherJobs.ProgramWithKeys;
import dev.muster.pmi.pmix.abi.Directives;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.abi.Value;
import dev.muster.pmi.pmix.server.JobTable;
import dev.muster.pmi.pmix.server.Names;
import dev.muster.pmi.pmix.server.ServedJob;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@link Upcalls} that reach beyond one job: spawn, the name service, connect and disconnect. */
final class DynamicUpcalls {
    private static final int RANGE_NAMESPACE = 3;
    private static final int PERSIST_FIRST_READ = 1;
    private static final Duration FOR_EVER = Duration.ofDays(3650);

    // pmix_app_t
    private static final long APP_BYTES = 56;
    private static final long ARGUMENTS = 8;
    private static final long VARIABLES = 16;
    private static final long DIRECTORY = 24;
    private static final long RANKS = 32;
    private static final long INFOS = 40;
    private static final long INFO_COUNT = 48;

    // pmix_pdata_t
    private static final long ENTRY_BYTES = 808;
    private static final long KEY = 260;
    private static final long VALUE = 776;
    private static final int MAX_KEY_BYTES = 511;

    private DynamicUpcalls() {}

    /** (proc, infos, count, programs, count, callback, its argument). */
    static int spawn(ServedJob job, int rank, long[] a) {
        SpawnInfos ofJob = new SpawnInfos(a[1], a[2]);
        List<ProgramWithKeys> programs = new ArrayList<>();
        for (long app = a[3]; app < a[3] + a[4] * APP_BYTES; app += APP_BYTES) {
            programs.add(programAt(app, ofJob, job.host().oversubscribed()));
        }
        job.relations().spawn(rank, programs, child -> {
            try (Memory memory = new Memory()) {
                int status = child.isPresent() ? Library.SUCCESS : Library.FAILED_TO_LAUNCH;
                call(a[5], status, new Proc(child.orElse(""), 0).copyTo(memory), a[6]);
            }
        });
        return Library.SUCCESS;
    }

    private static ProgramWithKeys programAt(long app, SpawnInfos ofJob, boolean crowded) {
        SpawnInfos own = new SpawnInfos(pointer(app + INFOS), pointer(app + INFO_COUNT));
        List<Bytes> command = strings(pointer(app + ARGUMENTS));
        string(pointer(app)).ifPresent(file -> {
            if (!command.isEmpty()) {
                command.removeFirst();
            }
            command.addFirst(file);
        });
        List<Bytes> entries = strings(pointer(app + VARIABLES));
        Program program = new Program(
                command,
                variables(entries, crowded),
                Native.intAt(app + RANKS),
                own.text("pmix.wdir").or(() -> ofJob.text("pmix.wdir")).or(() -> string(pointer(app + DIRECTORY))),
                own.text("pmix.host").or(() -> ofJob.text("pmix.host")).map(Bytes::toString));
        Map<String, List<Bytes>> keys = own.keysWith(ofJob);
        List<Bytes> withoutValue = entries.stream()
                .filter(entry -> !entry.isEmpty() && entry.indexOf('=', 0) < 0)
                .toList();
        if (!withoutValue.isEmpty()) {
            keys.put("env", withoutValue);
        }
        return new ProgramWithKeys(program, keys);
    }

    /**
     * Open MPI lists the caller's own {@code OMPI_MCA_} variables, and then those of the info keys, which must win. A caller
     * on a crowded node was told to yield, which would slow children that have CPUs to themselves.
     */
    static Environment variables(List<Bytes> entries, boolean crowded) {
        List<Bytes> wanted = new ArrayList<>(entries);
        if (crowded) {
            wanted.remove(Bytes.utf8(MpiConventions.YIELD_WHEN_IDLE + "=1"));
        }
        return Environment.of(wanted.reversed());
    }

    /** (proc, infos, count, callback, its argument). */
    static int publish(ServedJob job, int rank, long[] a) {
        Directives given = new Directives(a[1], a[2]);
        Optional<Map<String, Value>> data = given.userData();
        if (data.isEmpty()) {
            return Library.NOT_SUPPORTED;
        }
        job.names()
                .publish(
                        rank,
                        data.get(),
                        isForOwnJob(given),
                        given.has("pmix.persist", PERSIST_FIRST_READ),
                        status -> call(a[3], status, a[4]));
        return Library.SUCCESS;
    }

    /** (proc, keys, infos, count, callback, its argument). */
    static int lookup(ServedJob job, long[] a) {
        Directives given = new Directives(a[2], a[3]);
        List<String> keys = keys(a[1]);
        if (keys.stream().anyMatch(key -> key.length() > MAX_KEY_BYTES)) {
            return Library.BAD_PARAMETER;
        }
        int seconds = given.get("pmix.timeout").map(Value::integer).orElse(0);
        Duration wait =
                !given.isSet("pmix.wait") ? Duration.ZERO : seconds > 0 ? Duration.ofSeconds(seconds) : FOR_EVER;
        job.names().lookup(keys, isForOwnJob(given), wait, found -> {
            try (Memory memory = new Memory()) {
                long entries = memory.allocate(ENTRY_BYTES * found.size());
                long at = entries;
                for (Names.Entry entry : found) {
                    entry.publisher().writeAt(at);
                    Native.write(at + KEY, Bytes.latin1(entry.key()));
                    entry.value().copyTo(at + VALUE, memory);
                    at += ENTRY_BYTES;
                }
                if (found.isEmpty()) {
                    call(a[4], Library.NOT_FOUND, 0, 0, a[5]);
                } else {
                    call(a[4], Library.SUCCESS, entries, found.size(), a[5]);
                }
            }
        });
        return Library.SUCCESS;
    }

    /** (proc, keys, infos, count, callback, its argument). */
    static int unpublish(ServedJob job, int rank, long[] a) {
        job.names()
                .unpublish(
                        rank, keys(a[1]), isForOwnJob(new Directives(a[2], a[3])), status -> call(a[4], status, a[5]));
        return Library.SUCCESS;
    }

    /** (procs, count, infos, count, callback, its argument). Both connect and disconnect are fences with no data. */
    static int connection(String series, long[] a) {
        List<Proc> members = Proc.listAt(a[0], a[1]);
        ServedJob job = JobTable.anyOf(members);
        if (job == null) {
            return Library.NOT_FOUND;
        }
        job.relations().fence(series, members, Bytes.EMPTY, result -> call(a[4], result.status(), a[5]));
        return Library.SUCCESS;
    }

    private static boolean isForOwnJob(Directives given) {
        return given.has("pmix.range", RANGE_NAMESPACE);
    }

    private static List<String> keys(long array) {
        return strings(array).stream().map(Bytes::toLatin1).toList();
    }

    private static List<Bytes> strings(long array) {
        List<Bytes> strings = new ArrayList<>();
        for (long at = array; at != 0 && pointer(at) != 0; at += 8) {
            strings.add(Native.readString(pointer(at)));
        }
        return strings;
    }

    private static Optional<Bytes> string(long address) {
        return address == 0 ? Optional.empty() : Optional.of(Native.readString(address));
    }

    private static long pointer(long address) {
        return Native.longAt(address);
    }

    /** None of libpmix's callbacks blocks, and each copies what it is given. */
    private static void call(long callback, long... arguments) {
        Native.call(callback, arguments);
    }
}
