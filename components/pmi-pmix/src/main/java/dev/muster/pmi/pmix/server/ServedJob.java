package dev.muster.pmi.pmix.server;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.pmi.OtherJobs;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.loader.LibraryCandidates;
import dev.muster.posix.Memory;
import dev.muster.posix.process.DescriptorLimit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A job from the moment that it needs libpmix. If libpmix cannot serve it, the job fails and those who wait stay waiting. */
public final class ServedJob {
    /** Both ends of the relay's connection to libpmix, and the rank's to the relay. */
    private static final int DESCRIPTORS_PER_RANK = 3;

    private static final int DESCRIPTORS_OF_LIBRARY = 32;
    private static final AtomicLong NEXT_READER = new AtomicLong();

    private final Node node;
    private final PmiHost host;
    private final String name;
    private final Requests requests;
    private final PendingReplies replies;
    private final KnownJobs knownJobs;
    private final Relations relations;
    private final Names names;
    private final ProcessSets processSets;
    private final Map<String, List<Proc>> groups = new ConcurrentHashMap<>();
    private final List<Consumer<Server.Access>> waiting = new ArrayList<>();
    private final Map<Long, Consumer<Bytes>> unanswered = new HashMap<>();
    private Server.@Nullable Access access;

    public ServedJob(Node node, PmiHost host, Neighbours neighbours) {
        this.node = node;
        this.host = host;
        name = host.namespace().name();
        requests = new Requests(node.loop(), host);
        replies = new PendingReplies(node.loop());
        knownJobs = new KnownJobs(host, this, neighbours);
        relations = new Relations(host, replies, knownJobs, node.log(Pmi.FRAMEWORK));
        processSets = ProcessSets.of(node, host);
        names = new Names(node.loop(), host, replies);
    }

    /** The supplier makes the table of upcalls, should libpmix not run yet. */
    public void start(LibraryCandidates libraries, PmixFolders folders, List<Integer> nodeRanks, LongSupplier module) {
        Path serverFolder;
        try {
            processSets.check();
            DescriptorLimit.reserve(DESCRIPTORS_PER_RANK * nodeRanks.size() + DESCRIPTORS_OF_LIBRARY);
            folders.create(host.namespace().map().ranksOn(host.node()));
            serverFolder = folders.ofServer();
        } catch (Refusal refusal) {
            host.fail(refusal);
            return;
        }
        Optional<OtherJobs.Parent> parent = host.others().parent();
        JobDescription.Here here = new JobDescription.Here(
                host.node(),
                host.namespace().nodes().get(host.node()),
                node.hostName(),
                node.self().rank(),
                nodeRanks,
                host.oversubscribed(),
                host.details(),
                parent.map(spawner -> new Proc(spawner.namespace().name(), spawner.rank())),
                folders.session(),
                serverFolder,
                processSets);
        if (!node.get(Library.ISOLATE)) {
            LibraryCrash.watch(libraries.first(), requests);
        }
        Server.OF_PROCESS.add(
                libraries,
                module,
                new JobDescription(host.namespace(), Optional.of(here)),
                this,
                ready -> requests.post(() -> {
                    if (parent.isPresent()) {
                        knownJobs.introduce(parent.get().namespace(), () -> open(ready));
                    } else {
                        open(ready);
                    }
                }));
    }

    private void open(Server.Access ready) {
        access = ready;
        waiting.forEach(user -> user.accept(ready));
        waiting.clear();
    }

    /** Only its facts may be read on another thread than the loop. */
    public PmiHost host() {
        return host;
    }

    /** Returns the libpmix that has this job in its {@link JobTable}, on any thread. */
    public Library library() {
        return Server.OF_PROCESS.library();
    }

    public Node node() {
        return node;
    }

    public PendingReplies replies() {
        return replies;
    }

    public KnownJobs knownJobs() {
        return knownJobs;
    }

    public Relations relations() {
        return relations;
    }

    public ProcessSets processSets() {
        return processSets;
    }

    /** The members of each group that ranks here have constructed through this job. Any thread may use it. */
    public Map<String, List<Proc>> groups() {
        return groups;
    }

    public Names names() {
        return names;
    }

    public Requests requests() {
        return requests;
    }

    /** Has libpmix leave a local rank out of the fences that list it. */
    public void forget(int rank) {
        whenReady(server -> {
            try (Memory memory = new Memory()) {
                // With a callback it does not block, and still comes before all that ranks send from now on.
                server.library()
                        .call("PMIx_server_deregister_client", new Proc(name, rank).copyTo(memory), Callbacks.IGNORE);
            }
        });
    }

    public void whenReady(Consumer<Server.Access> user) {
        if (access == null) {
            waiting.add(user);
        } else {
            user.accept(access);
        }
    }

    /** Replies with a local rank's data, once the rank has published it. */
    public void read(int rank, Consumer<Bytes> reply) {
        long reader = NEXT_READER.incrementAndGet();
        unanswered.put(reader, reply);
        whenReady(server -> {
            Callbacks.READERS.put(reader, modex -> requests.post(() -> answer(reader, modex)));
            try (Memory memory = new Memory()) {
                int status = (int) server.library()
                        .call(
                                "PMIx_server_dmodex_request",
                                new Proc(name, rank).copyTo(memory),
                                Callbacks.DATA_READY,
                                reader);
                if (status != Library.SUCCESS) {
                    answer(reader, new Modex(status, Bytes.EMPTY));
                }
            }
        });
    }

    public void close() {
        requests.close();
        List.copyOf(unanswered.keySet()).forEach(reader -> answer(reader, Modex.NOT_FOUND));
        replies.close();
        knownJobs.close();
        Server.OF_PROCESS.remove(name);
        LibraryCrash.forget(requests);
    }

    private void answer(long reader, Modex modex) {
        if (access != null) {
            Callbacks.READERS.remove(reader);
        }
        requireNonNull(unanswered.remove(reader)).accept(modex.encode());
    }
}
