package dev.muster.pmi.pmix.loader;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.PmixVersion;
import dev.muster.posix.io.WorkerThread;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which libpmix serves a job on this node. Unless the user has named one, that is open until the first rank connects. */
public final class LibraryChoice {
    private static final List<String> SEARCH_VARIABLES = List.of("LD_LIBRARY_PATH", "CONDA_PREFIX");

    private final Node node;
    private final PmiHost host;
    private final Environment variables = new Environment();
    private final List<Consumer<LibraryCandidates>> waiting = new ArrayList<>();
    private @Nullable LibraryCandidates made;
    private int program = -1;
    private boolean searching;

    public LibraryChoice(Node node, PmiHost host) {
        this.node = node;
        this.host = host;
    }

    /** In a helper, whose daemon has chosen. */
    public LibraryChoice(Node node, PmiHost host, LibraryCandidates made) {
        this(node, host);
        this.made = made;
    }

    /** The parameter's default is a name too, but means that one only if the user gives it. */
    public boolean isNamed() {
        return host.settings().containsKey(Library.FILE.name())
                || !node.get(Library.FILE).equals(Library.FILE.defaultText());
    }

    /** Keeps what the first rank's variables say about libraries. */
    public void note(int rank, Environment environment) {
        if (program < 0) {
            program = host.namespace().programOf(rank);
            for (String name : SEARCH_VARIABLES) {
                Bytes value = environment.bytes(name);
                if (value != null) {
                    variables.set(name, value);
                }
            }
        }
    }

    public Optional<LibraryCandidates> made() {
        if (made == null && isNamed()) {
            made = LibraryCandidates.named(node.get(Library.FILE), variables, directory());
        }
        return Optional.ofNullable(made);
    }

    /** Calls back at once if it is. */
    public void whenMade(Consumer<LibraryCandidates> user) {
        Optional<LibraryCandidates> known = made();
        if (known.isPresent()) {
            user.accept(known.get());
        } else {
            waiting.add(user);
        }
    }

    /** Takes these, unless the choice is made already. */
    public void adopt(LibraryCandidates candidates) {
        if (made().isEmpty()) {
            made = candidates;
            for (Consumer<LibraryCandidates> user : waiting) {
                user.accept(candidates);
            }
            waiting.clear();
        }
    }

    /** Chooses by a rank that has connected, and that can talk to no server before {@code oldest}. */
    public void searchFrom(int rank, PmixVersion oldest) {
        if (searching || made().isPresent()) {
            return;
        }
        searching = true;
        String job = host.namespace().name();
        String directory = directory();
        Environment ofJob = variables.copy();
        // The folders may be on a slow file system.
        WorkerThread worker = new WorkerThread("pmix-search", node.loop());
        worker.submit(() -> {
            Optional<RankProcess> process = RankProcess.find(job, rank);
            LibraryCandidates found = process.isPresent()
                    ? LibraryCandidates.of(process.get(), ofJob, oldest)
                    : LibraryCandidates.search(
                            "the rank's process cannot be seen in /proc", List.of(), ofJob, directory, oldest);
            node.loop().post(() -> adopt(found));
        });
        worker.retire();
    }

    private String directory() {
        return host.details().directory(Math.max(program, 0)).toString();
    }
}
