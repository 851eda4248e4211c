package dev.muster.pmi.pmix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.posix.Libc;
import dev.muster.posix.Native;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * libpmix's server, of which a process has one, once: it does not survive a second start. It runs from the first job
 * that uses it until none does and none may follow. The calls that block are made in order on one thread, which owns the fields.
 */
final class Server {
    static final Server OF_PROCESS = new Server();
    private static final int MAX_STOP_SECONDS = 2;

    /** How a job reaches the server that has taken it. */
    record Access(Library library, int port) {}

    private final ExecutorService thread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("pmix").daemon().factory());
    private @Nullable Library running;
    private boolean spent;

    private Server() {}

    /** Registers a job, and calls back on another thread unless that fails the job. */
    void add(String file, JobDescription job, Requests requests, Consumer<Access> added) {
        thread.execute(() -> {
            try {
                if (running == null) {
                    running = start(new Library(file), job);
                }
                Upcalls.JOBS.put(job.namespace().name(), requests);
                added.accept(new Access(running, register(running, job)));
            } catch (RuntimeException | LinkageError e) {
                requests.broke(e);
            }
        });
    }

    /**
     * Forgets a job, and waits the few milliseconds that it takes: the job's folders are removed next, and the JVM is
     * slow to exit while libpmix's thread lives.
     */
    void remove(String job, boolean keepRunning) throws ExecutionException, InterruptedException, TimeoutException {
        thread.submit(() -> deregister(job, keepRunning)).get(MAX_STOP_SECONDS, TimeUnit.SECONDS);
    }

    private Library start(Library library, JobDescription job) {
        if (spent) {
            throw new Refusal(
                    "libpmix has stopped in this process, and cannot start again",
                    "Give each job a muster run of its own.");
        }
        spent = true;
        try (Arena arena = Arena.ofConfined()) {
            // Ranks were told of this store before the server could choose one.
            Libc.SETENV.require(Native.string(arena, "PMIX_MCA_gds"), Native.string(arena, PmixSession.STORE), 1);
        }
        new Infos(library)
                .text("pmix.srv.nspace", PmixSession.SERVER_NAME)
                .rank("pmix.srv.rank", job.daemon())
                .text("pmix.hname", job.hostName())
                .text("pmix.srvr.tmpdir", job.folder().toString())
                .text("pmix.sys.tmpdir", job.folder().toString())
                // Spares each rank its own discovery of the hardware.
                .flag("pmix.srvr.share", true)
                .flag("pmix.iof.local", false)
                .passTo((infos, count) -> library.require("PMIx_server_init", Upcalls.MODULE, infos, count));
        return library;
    }

    /** Returns the server's port. */
    private static int register(Library library, JobDescription job) {
        String name = job.namespace().name();
        int[] ranks = job.localRanks();
        try (Arena arena = Arena.ofConfined()) {
            job.toInfos(library)
                    .passTo((infos, count) -> library.require(
                            "PMIx_server_register_nspace", Native.string(arena, name), ranks.length, infos, count));
            for (int rank : ranks) {
                library.require(
                        "PMIx_server_register_client",
                        new Proc(name, rank).copyTo(arena),
                        Libc.GETUID.call(),
                        Libc.GETGID.call());
            }
            MemorySegment variables = arena.allocate(JAVA_LONG);
            library.require("PMIx_server_setup_fork", new Proc(name, ranks[0]).copyTo(arena), variables.address());
            String uri = takeVariables(variables.get(JAVA_LONG, 0))
                    .text("PMIX_SERVER_URI4")
                    .orElse("");
            if (!uri.contains(PmixSession.LOOPBACK)) {
                throw new Refusal(
                        "libpmix listens on '" + uri + "', and not on 127.0.0.1",
                        "Remove the PMIX_MCA_ptl settings that choose its interface.");
            }
            return Integer.parseInt(uri.substring(uri.lastIndexOf(':') + 1));
        }
    }

    private static Environment takeVariables(long array) {
        List<Bytes> entries = new ArrayList<>();
        for (long at = array; Native.MEMORY.get(JAVA_LONG, at) != 0; at += 8) {
            long entry = Native.MEMORY.get(JAVA_LONG, at);
            entries.add(Native.readString(entry));
            Libc.FREE.call(entry);
        }
        Libc.FREE.call(array);
        return Environment.of(entries);
    }

    private void deregister(String job, boolean keepRunning) {
        Library library = running;
        if (library == null || Upcalls.JOBS.remove(job) == null) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            library.call("PMIx_server_deregister_nspace", Native.string(arena, job));
        }
        if (Upcalls.JOBS.isEmpty() && !keepRunning) {
            running = null;
            library.call("PMIx_server_finalize");
        }
    }
}
