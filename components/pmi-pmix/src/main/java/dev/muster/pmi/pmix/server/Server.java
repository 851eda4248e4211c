package dev.muster.pmi.pmix.server;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.Refusal;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.pmix.abi.Infos;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.loader.LibraryCandidates;
import dev.muster.pmi.pmix.loader.LibraryLoader;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.posix.io.Shortage;
import dev.muster.posix.process.AtExit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * libpmix's server, of which a process has one, once: it does not survive a second start. It runs from the first job
 * that uses it until the process ends. The calls that block are made in order on one thread, which owns the fields.
 */
public final class Server {
    public static final String SERVER_NAME = "muster-daemons";
    public static final String STORE = "hash";
    public static final String LOOPBACK = ";tcp4://127.0.0.1:";

    static final Server OF_PROCESS = new Server();
    private static final int MAX_STOP_SECONDS = 2;

    /** How a job reaches the server that has taken it. */
    public record Access(Library library, int port) {}

    private final ExecutorService thread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("pmix").daemon().factory());
    private volatile @Nullable Library running;
    /** Stays set when the server has stopped. */
    private volatile @Nullable Library loaded;

    private boolean spent;
    /** The registered jobs that are not served here. */
    private final Set<String> strangers = new HashSet<>();

    private Server() {}

    /** Whether libpmix has started. Any thread may ask. */
    public static boolean isRunning() {
        return OF_PROCESS.running != null;
    }

    /** Registers a job, and calls back on another thread unless that fails the job. */
    public void add(
            LibraryCandidates libraries,
            LongSupplier module,
            JobDescription description,
            ServedJob job,
            Consumer<Access> added) {
        execute(job, () -> {
            if (running == null) {
                Library library = LibraryLoader.load(libraries);
                String sentence = library.noteAsLoaded();
                if (job.node().get(Library.ISOLATE)) {
                    // The daemon shows a helper's last words only if it fails.
                    System.err.println(sentence);
                }
                job.requests().post(() -> log(job, sentence, library));
                running = start(library, module, description.here().orElseThrow());
            } else if (libraries.named() && !running.file().equals(libraries.first())) {
                throw new Refusal(
                        "the daemon has loaded " + running.file() + " for an earlier job, and cannot also load "
                                + libraries.first(),
                        "Leave " + Library.ISOLATE.name() + " on, so that each libpmix has a process of its own.");
            }
            String name = description.namespace().name();
            if (strangers.remove(name)) {
                deregister(name);
            }
            JobTable.JOBS.put(name, job);
            added.accept(new Access(running, register(running, description)));
        });
    }

    private static void log(ServedJob job, String sentence, Library library) {
        Logger log = job.node().log(Pmi.FRAMEWORK);
        if (log.isInfoEnabled()) {
            log.info(
                    "{}{}",
                    sentence,
                    library.shortcomings().map(lacks -> " It " + lacks + ".").orElse(""));
        }
    }

    public void remove(String job) {
        thread.execute(() -> {
            if (running != null && JobTable.JOBS.remove(job) != null) {
                deregister(job);
            }
        });
    }

    /** Makes sure that libpmix knows a job that a served one deals with, and calls back on another thread. */
    void introduce(Namespace other, ServedJob to, Runnable done) {
        execute(to, () -> {
            Library library = running;
            if (library != null) {
                JobTable.INTERESTED
                        .computeIfAbsent(other.name(), _ -> ConcurrentHashMap.newKeySet())
                        .add(to);
                if (!JobTable.JOBS.containsKey(other.name()) && strangers.add(other.name())) {
                    describe(library, new JobDescription(other, Optional.empty()));
                }
                done.run();
            }
        });
    }

    /** Undoes {@link #introduce}. libpmix forgets the job when none deals with it. */
    void release(String other, ServedJob by) {
        thread.execute(() -> {
            Set<ServedJob> interested = JobTable.INTERESTED.get(other);
            if (interested != null && interested.remove(by) && interested.isEmpty()) {
                JobTable.INTERESTED.remove(other);
                if (strangers.remove(other)) {
                    deregister(other);
                }
            }
        });
    }

    /** It is there once a job has been added. */
    public Library library() {
        return requireNonNull(loaded);
    }

    private void execute(ServedJob job, Runnable task) {
        thread.execute(() -> {
            try {
                task.run();
            } catch (RuntimeException | LinkageError e) {
                job.requests().broke(e);
            }
        });
    }

    /** Takes a few milliseconds, in which libpmix removes the files that ranks have registered with it. */
    private void stop(Library library) {
        if (LibraryCrash.hasHappened()) {
            return;
        }
        try {
            thread.submit(() -> {
                        running = null;
                        library.call("PMIx_server_finalize");
                    })
                    .get(MAX_STOP_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            // The process ends all the same.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Library start(Library library, LongSupplier module, JobDescription.Here job) {
        if (spent) {
            throw new Refusal(
                    "libpmix has failed to start in this process, and cannot be tried again",
                    "Mend what the first failure named, and start the DVM anew.");
        }
        Shortage.refuseIfNoRoomForThread("libpmix");
        spent = true;
        loaded = library;
        // Only now, since the process has no room for a second table's functions.
        long upcalls = module.getAsLong();
        try (Memory memory = new Memory()) {
            // Ranks were told of this store before the server could choose one.
            Libc.SETENV.require(memory.string("PMIX_MCA_gds"), memory.string(STORE), 1);
        }
        new Infos(library)
                .text("pmix.srv.nspace", SERVER_NAME)
                .rank("pmix.srv.rank", job.daemon())
                .text("pmix.hname", job.hostName())
                .text("pmix.srvr.tmpdir", job.serverFolder().toString())
                .text("pmix.sys.tmpdir", job.serverFolder().toString())
                // Spares each rank its own discovery of the hardware.
                .flag("pmix.srvr.share", true)
                .flag("pmix.iof.local", false)
                .passTo((infos, count) -> library.require("PMIx_server_init", upcalls, infos, count));
        AtExit.add(() -> stop(library));
        // Its clients would wait for ever for a listener whose thread did not start.
        Shortage.refuseIfNoRoomForThread("libpmix");
        return library;
    }

    private static void describe(Library library, JobDescription job) {
        try (Memory memory = new Memory()) {
            long name = memory.string(job.namespace().name());
            job.toInfos(library)
                    .passTo((infos, count) -> library.require(
                            "PMIx_server_register_nspace", name, job.localRanks().length, infos, count));
        }
    }

    /** Returns the server's port. */
    private static int register(Library library, JobDescription job) {
        String name = job.namespace().name();
        int[] ranks = job.localRanks();
        describe(library, job);
        try (Memory memory = new Memory()) {
            for (int rank : ranks) {
                library.require(
                        "PMIx_server_register_client",
                        new Proc(name, rank).copyTo(memory),
                        Libc.GETUID.call(),
                        Libc.GETGID.call());
            }
            long variables = memory.allocate(8);
            library.require("PMIx_server_setup_fork", new Proc(name, ranks[0]).copyTo(memory), variables);
            String uri = takeVariables(Native.longAt(variables))
                    .text("PMIX_SERVER_URI3")
                    .orElse("");
            if (!uri.contains(LOOPBACK)) {
                throw new Refusal(
                        "libpmix listens on '" + uri + "', and not on 127.0.0.1",
                        "Remove the PMIX_MCA_ptl settings that choose its interface.");
            }
            return Integer.parseInt(uri.substring(uri.lastIndexOf(':') + 1));
        }
    }

    private static Environment takeVariables(long array) {
        List<Bytes> entries = new ArrayList<>();
        for (long at = array; Native.longAt(at) != 0; at += 8) {
            long entry = Native.longAt(at);
            entries.add(Native.readString(entry));
            Libc.FREE.call(entry);
        }
        Libc.FREE.call(array);
        return Environment.of(entries);
    }

    private void deregister(String job) {
        if (running != null) {
            try (Memory memory = new Memory()) {
                running.call("PMIx_server_deregister_nspace", memory.string(job));
            }
        }
    }
}
