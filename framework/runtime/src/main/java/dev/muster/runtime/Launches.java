package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.WireWriter;
import dev.muster.iof.OutputRequest;
import dev.muster.odls.RankSignal;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.preload.PreloadSender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The launches of one job that are not over yet, and the sinks that they share. */
final class Launches {
    private static final int NAMESPACE_SECRET_BYTES = 12;
    private static final int MAX_NAME_NUMBER = 0x7FFF;
    private static final int JOB_KEY_BYTES = 32;

    private final Venue venue;
    private final Fleet fleet;
    private final JobContext context;
    private final JobRequest request;
    private final UserTerminal terminal;
    private final Standing standing;
    private final Launch.Listener listener;
    private final List<Launch> live = new ArrayList<>();
    private @Nullable JobOutput output;
    private @Nullable Plan plan;

    /** How the job stands among the others. */
    record Standing(
            Seats.Seat seat,
            boolean survivable,
            Family.@Nullable Child child,
            @Nullable Containment containment) {}

    Launches(
            Venue venue,
            JobContext context,
            JobRequest request,
            UserTerminal terminal,
            Standing standing,
            Launch.Listener listener) {
        this.venue = venue;
        this.fleet = venue.fleet;
        this.context = context;
        this.request = request;
        this.terminal = terminal;
        this.standing = standing;
        this.listener = listener;
    }

    /** Starts some or all of the plan's ranks, whose hosts have daemons, or refuses. */
    void start(Plan placed, Ranges ranks, int epoch, SavedState state, Bytes saved) {
        Node node = context.node();
        Daemon head = venue.head;
        List<String> hosts = new ArrayList<>();
        int[] daemons = new int[placed.hosts().size()];
        for (Destination host : placed.hosts()) {
            daemons[hosts.size()] = fleet.census.daemonOf(host.name());
            hosts.add(host.name());
        }
        int id = head.nextLaunch();
        // Open MPI 5 tells jobs apart by 16 bits of a hash of the name, and by the number after an @.
        String name = "muster-" + request.conditions().job() + "-"
                + HexFormat.of().formatHex(node.random(NAMESPACE_SECRET_BYTES).toArray()) + "@"
                + (1 + id % MAX_NAME_NUMBER);
        Namespace namespace = new Namespace(name, hosts, placed.map(), placed.programSizes(), placed.universeSize());
        // What a rank has read is gone with it, and half of an input is worse than none.
        int inputRank = output == null ? request.inputRank() : JobRequest.NO_RANK;
        if (output == null) {
            JobSpec.checkInputRank(request, namespace);
            output = new JobOutput(node, context.selector(), outputRequest(namespace, epoch), listener);
        }
        plan = placed;
        standing.seat.move(placed);
        fleet.wire();
        LaunchScope scope = new LaunchScope(
                id,
                epoch,
                ranks,
                audience(placed, daemons, ranks),
                fleet.isResilient(),
                standing.survivable,
                saved,
                sharing(hosts));
        // One stream keeps the order. Into a pipe C programs write blocks, and errors would land inside their lines.
        boolean oneStream = request.conditions().terminalSize().isPresent() && output.mixesStreams();
        JobSpec spec = JobSpec.of(
                scope,
                request,
                oneStream ? request.conditions().withErrorsToOutput() : request.conditions(),
                inputRank,
                placed,
                namespace,
                node.random(JOB_KEY_BYTES),
                daemons,
                output.wantsRankEvents());
        head.useSnapshots(scope.id(), state);
        Channel channel = new Channel(head.router(), scope.id(), scope.daemons(), standing.containment);
        new OutputCollector(channel, output, spec.outputWindow());
        output.events().follow(channel, namespace);
        state.follow(channel, namespace, scope, spec::daemonOf);
        live.add(new Launch(node, head.router(), channel, fleet, spec, terminal, listener));
        venue.launched(live.getLast());
        if (request.preload() != null) {
            Ranges targets = daemonsOf(placed, daemons, ranks);
            Channel toTargets = new Channel(head.router(), scope.id(), targets, standing.containment);
            live.getLast()
                    .preload(new PreloadSender(
                            toTargets, targets, request.preload().open(node, listener::failed)));
        }
    }

    private OutputRequest outputRequest(Namespace namespace, int epoch) {
        Family.Child child = standing.child;
        return new OutputRequest(
                request.conditions().job(),
                child == null ? 1 : child.number,
                namespace,
                request.tagged(),
                request.timestamped(),
                request.filePrefix(),
                child == null ? epoch > 0 : child.family().resumed);
    }

    private Sharing sharing(List<String> hosts) {
        WireWriter settings = new WireWriter();
        if (venue.lasting) {
            context.settings().write(settings);
        }
        Map<Integer, Ranges> held = new HashMap<>();
        for (int node = 0; node < hosts.size(); node++) {
            Ranges cpus = standing.seat.neighbours().cpusOn(hosts.get(node));
            if (!cpus.isEmpty()) {
                held.put(node, cpus);
            }
        }
        return new Sharing(
                settings.toBytes(),
                held,
                standing.child == null ? Optional.empty() : Optional.of(standing.child.parent));
    }

    /** Where the tree does not heal, daemons without ranks relay collectives. */
    private Ranges audience(Plan placed, int[] daemonOfNode, Ranges ranks) {
        if (!fleet.isResilient()) {
            return fleet.census.present();
        }
        return daemonsOf(placed, daemonOfNode, ranks).union(Ranges.of(Router.HEAD));
    }

    private static Ranges daemonsOf(Plan placed, int[] daemonOfNode, Ranges ranks) {
        Set<Integer> daemons = new HashSet<>();
        for (int rank : ranks.toArray()) {
            daemons.add(daemonOfNode[placed.map().nodeOf(rank)]);
        }
        return Ranges.of(daemons);
    }

    /** Null until the first launch. */
    @Nullable
    JobOutput output() {
        return output;
    }

    /** Where each rank was last started. */
    Plan plan() {
        return requireNonNull(plan);
    }

    /** Drops the launches whose ranks are gone and whose output has come. */
    void review() {
        for (Launch launch : List.copyOf(live)) {
            if (launch.areRanksGone()) {
                venue.ended(launch);
            }
            if (launch.isOver()) {
                live.remove(launch);
                launch.forget(venue.head.savedOf(launch.spec().scope().id()));
            }
        }
    }

    boolean isEmpty() {
        return live.isEmpty();
    }

    boolean anyRankRuns() {
        for (Launch launch : live) {
            if (launch.anyRankRuns()) {
                return true;
            }
        }
        return false;
    }

    boolean areRanksGone() {
        for (Launch launch : live) {
            if (!launch.areRanksGone()) {
                return false;
            }
        }
        return true;
    }

    Ranges running() {
        Ranges running = Ranges.NONE;
        for (Launch launch : live) {
            running = running.union(launch.running());
        }
        return running;
    }

    /** Returns the ranks that ran under the daemon. */
    Ranges lost(int daemon) {
        Ranges ranks = Ranges.NONE;
        for (Launch launch : List.copyOf(live)) {
            ranks = ranks.union(launch.lost(daemon));
        }
        return ranks;
    }

    void tellLost(Ranges ranks, String why) {
        live.forEach(launch -> launch.tellLost(ranks, why));
    }

    void end(Duration grace, boolean forRestart) {
        live.forEach(launch -> launch.end(grace, forRestart));
    }

    void signal(RankSignal signal, Runnable delivered) {
        Countdown all = new Countdown(live.size() + 1, delivered);
        live.forEach(launch -> launch.signal(signal, all));
        all.run();
    }

    /** Gives one survey for each launch, the oldest first. */
    void survey(Consumer<List<Survey>> asker) {
        Map<Integer, Survey> surveys = new TreeMap<>();
        Countdown all = new Countdown(live.size() + 1, () -> asker.accept(List.copyOf(surveys.values())));
        for (int i = 0; i < live.size(); i++) {
            int position = i;
            live.get(i).survey(survey -> {
                surveys.put(position, survey);
                all.run();
            });
        }
        all.run();
    }
}
