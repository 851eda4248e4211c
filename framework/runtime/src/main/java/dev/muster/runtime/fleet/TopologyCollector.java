package dev.muster.runtime.fleet;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.errmgr.Failure;
import dev.muster.mca.Settings;
import dev.muster.oob.Lane;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.OtherFailure;
import dev.muster.runtime.daemon.Daemon;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.topology.TopologyMessages.ReadTopology;
import dev.muster.runtime.topology.TopologyMessages.TopologyRead;
import dev.muster.runtime.topology.TopologyMessages.TopologyRefused;
import dev.muster.topology.TopologyQuery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Asks daemons for their full topologies, and puts those into the table. */
public final class TopologyCollector {
    /** A question or an answer is lost with a daemon that relays it. */
    private static final Duration BETWEEN_QUESTIONS = Duration.ofSeconds(1);

    private static final List<String> SOURCE_VARIABLES = List.of("HWLOC_XMLFILE", "HWLOC_FSROOT", "HWLOC_SYNTHETIC");

    private final Loop loop;
    private final Router router;
    private final Fleet fleet;
    private final DaemonTable table;
    /** In the order of their questions, so that jobs keep their order. */
    private final Map<Integer, Wait> waits = new LinkedHashMap<>();

    private int questions;
    /** The settings that chose where topologies come from. They hold from the first that is read. */
    private Map<String, String> source = Map.of();

    private boolean anyRead;

    TopologyCollector(Daemon head, Fleet fleet) {
        this.fleet = fleet;
        loop = head.node().loop();
        router = head.router();
        table = fleet.table();
        TypedMessenger daemons = new TypedMessenger(router);
        daemons.listen(TopologyRead.class, (daemon, answer) -> {
            anyRead = true;
            table.learn(daemon, answer.machine());
            for (Wait wait : List.copyOf(waits.values())) {
                wait.awaited.remove(daemon);
                wait.review();
            }
        });
        daemons.listen(TopologyRefused.class, (daemon, answer) -> {
            Wait wait = waits.get(answer.question());
            if (wait != null && wait.awaited.containsKey(daemon)) {
                wait.refusals.add(OtherFailure.on(wait.awaited.remove(daemon), answer.reason()));
                wait.review();
            }
        });
    }

    /**
     * Gets the full topologies that are missing of these hosts, whose daemons are up. Or refuses.
     *
     * @param done gets the refusals, and the failures of the hosts whose daemons were lost; at once if none was missing
     */
    public void collect(
            List<Destination> hosts,
            Settings settings,
            TopologyQuery query,
            BiConsumer<List<Failure>, List<Failure>> done) {
        requireSameSource(sourceOf(settings, query));
        Wait wait = new Wait(new ReadTopology(questions++, settings, query), done);
        for (Destination host : hosts) {
            if (!table.get(table.daemonOf(host.name())).hasFullTopology) {
                wait.awaited.put(table.daemonOf(host.name()), host.name());
            }
        }
        waits.put(wait.question.question(), wait);
        wait.ask();
    }

    /** Stops waiting for the daemons that have been lost. */
    void review() {
        for (Wait wait : List.copyOf(waits.values())) {
            wait.noteLosses();
            wait.review();
        }
    }

    private static Map<String, String> sourceOf(Settings settings, TopologyQuery query) {
        Map<String, String> source = new TreeMap<>(settings.texts());
        source.keySet().removeIf(name -> !name.matches("topology(_(?!base_).*)?"));
        for (String name : SOURCE_VARIABLES) {
            query.variables().text(name).ifPresent(value -> source.put(name, value));
        }
        source.values().removeIf(String::isEmpty);
        return source;
    }

    /** The GPUs that jobs hold are known by their numbers, so a host cannot have two topologies. */
    private void requireSameSource(Map<String, String> wanted) {
        if (!wanted.equals(source) && (anyRead || !waits.isEmpty())) {
            throw new Refusal(
                    "the job asks for topologies from " + describe(wanted) + ", and the hosts have theirs from "
                            + describe(source),
                    "Give the job the same settings, or start another DVM with its own.");
        }
        source = wanted;
    }

    private static String describe(Map<String, String> source) {
        String settings = source.toString();
        return source.isEmpty() ? "the usual source" : settings.substring(1, settings.length() - 1);
    }

    private final class Wait {
        final ReadTopology question;
        /** The hosts by their daemons. */
        final Map<Integer, String> awaited = new TreeMap<>();

        final List<Failure> refusals = new ArrayList<>();
        private final List<Failure> losses = new ArrayList<>();
        private final BiConsumer<List<Failure>, List<Failure>> done;
        private Loop.@Nullable Timer again;

        Wait(ReadTopology question, BiConsumer<List<Failure>, List<Failure>> done) {
            this.question = question;
            this.done = done;
        }

        void noteLosses() {
            for (int daemon : List.copyOf(awaited.keySet())) {
                if (table.isLost(daemon)) {
                    losses.add(new Failure(
                            Failure.Kind.DAEMON_LOST,
                            Refusal.EXIT_STATUS,
                            Ranges.NONE,
                            requireNonNull(awaited.remove(daemon)),
                            "the daemon was lost while it read the host's topology\nCheck the host with 'muster doctor'.",
                            ""));
                }
            }
        }

        void ask() {
            noteLosses();
            if (!awaited.isEmpty()) {
                fleet.wire();
                router.multicast(
                        Ranges.of(awaited.keySet()),
                        TypedMessenger.tag(ReadTopology.class),
                        Lane.CONTROL,
                        RecordCodec.encode(question));
                again = loop.after(BETWEEN_QUESTIONS, this::ask);
            }
            review();
        }

        void review() {
            if (awaited.isEmpty() && waits.remove(question.question()) != null) {
                if (again != null) {
                    again.cancel();
                }
                done.accept(refusals, losses);
            }
        }
    }
}
