package dev.muster.pmi.pmix.server;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a job's ranks keep their session files and their shared memory. Only named, until a rank needs them. */
public final class PmixFolders {
    private static final String SHARED_MEMORY = "/dev/shm";
    private static final String SEGMENTS = "muster-segments";
    private static final List<String> BACKING_VARIABLES = List.of(
            "OMPI_MCA_btl_vader_backing_directory",
            "OMPI_MCA_btl_sm_backing_directory",
            "OMPI_MCA_osc_sm_backing_directory",
            "OMPI_MCA_osc_rdma_backing_directory");

    private static @Nullable Path serverFolder;

    private final Scratch scratch;
    private final Path session;
    private final Path memory;
    private final Environment backing = new Environment();

    public PmixFolders(Scratch scratch) {
        this(
                scratch,
                scratch.reserve(scratch.temporaryFolder()),
                scratch.reserve(
                        new File(SHARED_MEMORY).canWrite() ? Path.of(SHARED_MEMORY) : scratch.temporaryFolder()));
    }

    private PmixFolders(Scratch scratch, Path session, Path memory) {
        this.scratch = scratch;
        this.session = session;
        this.memory = memory;
        for (String name : BACKING_VARIABLES) {
            backing.set(name, memory.resolve(SEGMENTS).toString());
        }
    }

    public static PmixFolders decode(Scratch scratch, Bytes encoded) {
        WireReader in = new WireReader(encoded);
        return new PmixFolders(scratch, Path.of(in.text()), Path.of(in.text()));
    }

    public Bytes encode() {
        return new WireWriter().text(session.toString()).text(memory.toString()).toBytes();
    }

    /** In a helper process, whose daemon has made the folder and will remove it. */
    public static synchronized void useForServer(Path folder) {
        serverFolder = folder;
    }

    /** Open MPI 4 clears its folder away when it finalizes, so it is not given the job's own. */
    static Path ofRanks(Path session) {
        return session.resolve("ranks");
    }

    public static Path ofRank(Path session, int rank) {
        return ofRanks(session).resolve(Integer.toString(rank));
    }

    /** Returns the folder of libpmix's server, which outlasts the job. */
    Path ofServer() {
        return serverFolder(scratch);
    }

    private static synchronized Path serverFolder(Scratch ofJob) {
        if (serverFolder == null) {
            Scratch lasting = ofJob.ofProcess();
            Path folder = lasting.reserve(lasting.temporaryFolder());
            lasting.create(folder);
            serverFolder = folder;
        }
        return serverFolder;
    }

    public Path session() {
        return session;
    }

    /** The user's own folder stays. One that is inherited from a job around this one may never be made. */
    public void prepare(Environment environment) {
        Environment wanted = backing;
        for (String name : BACKING_VARIABLES) {
            if (!environment.text(name).orElse(SEGMENTS).endsWith(SEGMENTS)) {
                wanted = wanted.copy().removeIf(name::equals);
            }
        }
        environment.setAll(wanted);
    }

    void create(int[] ranks) {
        scratch.create(session);
        scratch.create(memory);
        try {
            Files.createDirectory(ofRanks(session));
            for (int rank : ranks) {
                Files.createDirectory(ofRank(session, rank));
            }
            Files.createDirectory(memory.resolve(SEGMENTS));
        } catch (IOException e) {
            throw new Refusal("cannot make a folder for the ranks: " + e.getMessage(), "Check that there is room.");
        }
    }
}
