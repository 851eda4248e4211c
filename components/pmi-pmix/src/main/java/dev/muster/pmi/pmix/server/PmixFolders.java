package dev.muster.pmi.pmix.server;

import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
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
        this.scratch = scratch;
        session = scratch.reserve(scratch.temporaryFolder());
        memory = scratch.reserve(
                new File(SHARED_MEMORY).canWrite() ? Path.of(SHARED_MEMORY) : scratch.temporaryFolder());
        for (String name : BACKING_VARIABLES) {
            backing.set(name, memory.resolve(SEGMENTS).toString());
        }
    }

    /** Open MPI 4 clears its folder away when it finalizes, so it is not given the job's own. */
    static Path ofRanks(Path session) {
        return session.resolve("ranks");
    }

    /** Returns the folder of libpmix's server, which outlasts the job. */
    Path ofServer() {
        return serverFolder(scratch.ofProcess());
    }

    private static synchronized Path serverFolder(Scratch lasting) {
        if (serverFolder == null) {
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

    void create() {
        scratch.create(session);
        scratch.create(memory);
        try {
            Files.createDirectory(ofRanks(session));
            Files.createDirectory(memory.resolve(SEGMENTS));
        } catch (IOException e) {
            throw new Refusal("cannot make a folder for the ranks: " + e.getMessage(), "Check that there is room.");
        }
    }
}
