package dev.muster.pmi.pmi1;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.services.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The node's hardware in hwloc's XML, made when a rank of the job first asks. A rank that gets none discovers the
 * hardware itself, so nothing here fails a job. hwloc runs as a program, because it loads the drivers of GPUs.
 */
final class TopologyFile {
    static final String KEY = "PMI_hwloc_xmlfile";

    private final Node node;
    private final PmiHost host;
    private final Map<String, Bytes> known;
    private final Duration limit;
    private final Map<Integer, Boolean> steeredPrograms = new HashMap<>();
    private final List<Consumer<Optional<Path>>> waiting = new ArrayList<>();
    private Optional<Path> file = Optional.empty();
    private boolean settled;
    private Runnable abandon = () -> {};

    /** {@code known} has what each program printed for the daemon's earlier jobs: nothing, if it was of no use. */
    TopologyFile(Node node, PmiHost host, Map<String, Bytes> known, Duration limit) {
        this.limit = limit;
        this.node = node;
        this.host = host;
        this.known = known;
    }

    /** A file would override what a program's own variables tell hwloc. */
    void note(int rank, Environment environment) {
        int program = host.namespace().programOf(rank);
        if (!steeredPrograms.containsKey(program)) {
            steeredPrograms.put(program, steersHwloc(environment));
        }
    }

    void find(int rank, Consumer<Optional<Path>> reply) {
        if (steeredPrograms.getOrDefault(host.namespace().programOf(rank), false)) {
            reply.accept(Optional.empty());
        } else if (settled) {
            reply.accept(file);
        } else {
            waiting.add(reply);
            if (waiting.size() == 1) {
                make(node.get(Pmi1.LSTOPO));
            }
        }
    }

    void close() {
        abandon.run();
    }

    private static boolean steersHwloc(Environment environment) {
        for (String name : environment.names()) {
            if (name.startsWith("HWLOC_")) {
                return true;
            }
        }
        return false;
    }

    private void make(String program) {
        Bytes xml = known.get(program);
        if (program.isEmpty()
                || (xml != null && xml.isEmpty())
                || host.namespace().map().ranksOn(host.node()).length == 1
                || steersHwloc(node.environment())) {
            settle(Optional.empty());
            return;
        }
        try {
            Scratch scratch = host.scratch();
            Path folder = scratch.reserve(scratch.temporaryFolder());
            Path target = folder.resolve("topology.xml");
            if (!fitsInReply(target.toString())) {
                giveUp("PMI-1 cannot carry the name " + target);
                return;
            }
            scratch.create(folder);
            if (xml != null) {
                offer(program, xml, target);
            } else {
                // MPICH asks hwloc for every I/O device.
                List<String> command = List.of(program, "--whole-io", "--of", "xml", "-");
                abandon = Services.of(node).tools().ask(command, limit, printed -> {
                    Bytes found = isUsable(printed) ? printed : Bytes.EMPTY;
                    known.put(program, found);
                    offer(program, found, target);
                });
            }
        } catch (Refusal e) {
            giveUp(e.getMessage());
        }
    }

    private void offer(String program, Bytes xml, Path target) {
        if (xml.isEmpty()) {
            giveUp(program + " gave no topology in the format of hwloc 2");
            return;
        }
        try {
            settle(Optional.of(Files.write(target, xml.toArray())));
        } catch (IOException e) {
            giveUp(String.valueOf(e.getMessage()));
        }
    }

    /** MPI_Init fails on a file that the rank's hwloc cannot load, and every hwloc since 2.0 loads this format. */
    private static boolean isUsable(Bytes xml) {
        String text = xml.toLatin1().strip();
        return text.contains("<topology version=\"2.0\">") && text.endsWith("</topology>");
    }

    /** MPICH's versions differ in how they read spaces and backslashes. */
    private static boolean fitsInReply(String name) {
        boolean plain = name.length() <= 900;
        for (int i = 0; i < name.length(); i++) {
            plain &= name.charAt(i) > ' ' && name.charAt(i) <= '~' && name.charAt(i) != '\\';
        }
        return plain;
    }

    private void giveUp(String why) {
        node.log(Pmi.FRAMEWORK).info("each rank discovers the hardware itself: {}", why);
        settle(Optional.empty());
    }

    private void settle(Optional<Path> result) {
        settled = true;
        file = result;
        for (Consumer<Optional<Path>> reply : waiting) {
            reply.accept(result);
        }
        waiting.clear();
    }
}
