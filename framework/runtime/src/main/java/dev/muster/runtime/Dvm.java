package dev.muster.runtime;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.ras.Host;
import dev.muster.runtime.placement.Aliases;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.NameService;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.placement.Planner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;

/** Daemons that stay up, and run the jobs that are submitted to them. All calls come on the loop. */
public final class Dvm {
    private static final Host.Origin ORIGIN = new Host.Origin("the DVM", "muster dvm add");
    private static final int TERMINATED = 143;

    /** {@code state} is up, starting, lost or draining. */
    public record HostStatus(String name, int slots, int used, String state) {}

    private record Member(Destination destination, Host host) {}

    private record Drain(List<String> hosts, Runnable done) {}

    private final Venue venue;
    private final Map<String, Member> members = new LinkedHashMap<>();
    private final Set<String> draining = new HashSet<>();
    private final List<Drain> drains = new ArrayList<>();
    private List<Host> offered = List.of();
    private boolean stopping;

    public Dvm(Node node, Selector selector, Settings settings, Installation installation, Consumer<String> log) {
        Daemon daemon = new Daemon(node, selector);
        daemon.serve();
        venue = new Venue(daemon, settings, installation, true, true, log);
        venue.seats.whenFreed(this::reviewDrains);
        venue.whenLost((index, failure) -> {
            if (members.containsKey(failure.host())) {
                log.accept(Summary.of(List.of(failure)).text());
            }
        });
    }

    /** Starts daemons on the hosts, and offers their slots once all are up. A host that it has gets the new count. */
    public void add(PlacementRequest hosts, NameService nameService, Runnable up, Consumer<Refusal> failed) {
        Selector selector = venue.head.selector();
        try {
            Planner planner = selector.retry(() -> new Planner(
                    venue.head.node(),
                    selector.inTurn(Frameworks.RAS),
                    selector.inTurn(Frameworks.RMAPS),
                    hosts,
                    nameService));
            UnaryOperator<String> known =
                    memberNames(planner.hosts().stream().map(Destination::name).toList(), nameService);
            UnaryOperator<Destination> renamed =
                    host -> new Destination(known.apply(host.name()), host.user(), host.thisMachine(), host.rack());
            List<Destination> wanted = planner.hosts().stream().map(renamed).toList();
            venue.fleet.cover(
                    wanted,
                    () -> {
                        planner.capacities(name -> venue.fleet.census.machineOf(known.apply(name)))
                                .forEach((host, slots) -> admit(renamed.apply(host), slots));
                        offer();
                        up.run();
                    },
                    failures -> {
                        wanted.stream()
                                .filter(host -> !members.containsKey(host.name()))
                                .forEach(host -> venue.fleet.retire(host.name()));
                        failed.accept(Summary.of(failures).asRefusal());
                    });
        } catch (Refusal e) {
            failed.accept(e);
        }
    }

    private void admit(Destination destination, int slots) {
        String name = destination.thisMachine() ? ownName().orElse(destination.name()) : destination.name();
        Host host = Host.stated(name, slots, ORIGIN).withGroup(destination.rack());
        String user = destination.user();
        members.put(name, new Member(destination, user == null ? host : host.withUser(user)));
        draining.remove(name);
    }

    private UnaryOperator<String> memberNames(List<String> names, NameService nameService) {
        return Aliases.among(members.keySet(), names, venue.head.node(), nameService);
    }

    private Optional<String> ownName() {
        return members.values().stream()
                .filter(member -> member.destination.thisMachine())
                .map(member -> member.host.name())
                .findFirst();
    }

    /** Maps no more jobs to the hosts, and calls back when their jobs have ended and their daemons are told to. Or refuses. */
    public void drain(List<String> hosts, NameService nameService, Runnable done) {
        List<String> names = hosts.stream()
                .map(memberNames(hosts, nameService))
                .map(name -> nameService.isThisMachine(name)
                                || name.equals(venue.head.node().hostName())
                        ? ownName().orElse(name)
                        : name)
                .toList();
        List<String> unknown =
                names.stream().filter(name -> !members.containsKey(name)).toList();
        if (!unknown.isEmpty()) {
            throw new Refusal(
                    "the DVM has no " + HostNames.sorted(unknown),
                    "Its hosts are: " + HostNames.sorted(members.keySet()));
        }
        draining.addAll(names);
        drains.add(new Drain(names, done));
        offer();
    }

    private void offer() {
        offered = members.values().stream()
                .map(Member::host)
                .filter(host -> !draining.contains(host.name()))
                .toList();
        venue.seats.review();
        reviewDrains();
    }

    private void reviewDrains() {
        if (drains.isEmpty()) {
            return;
        }
        Occupancy used = venue.seats.all();
        for (String host : List.copyOf(draining)) {
            if (used.slotsOn(host) == 0) {
                draining.remove(host);
                members.remove(host);
                venue.fleet.retire(host);
            }
        }
        for (Drain drain : List.copyOf(drains)) {
            if (drain.hosts.stream().noneMatch(draining::contains)) {
                drains.remove(drain);
                drain.done.run();
            }
        }
    }

    public List<HostStatus> hosts() {
        Occupancy used = venue.seats.all();
        Set<String> starting = Set.copyOf(venue.fleet.census.awaitedHosts());
        List<HostStatus> hosts = new ArrayList<>();
        members.forEach((name, member) -> {
            String state = draining.contains(name)
                    ? "draining"
                    : venue.fleet.census.covers(member.destination)
                            ? "up"
                            : starting.contains(name) ? "starting" : "lost";
            hosts.add(new HostStatus(name, member.host.slots(), used.slotsOn(name), state));
        });
        return hosts;
    }

    /**
     * Returns a job that has yet to be started, or refuses.
     *
     * @param finished gets the exit status
     */
    public JobRun submit(JobContext context, JobRequest request, UserTerminal terminal, IntConsumer finished) {
        if (stopping) {
            throw new Refusal("the DVM is stopping", "Start it again with 'muster dvm start'.");
        }
        context.chooseFor(request);
        new Algorithms(context.node(), context.selector()).pin(context.settings());
        return new JobRun(venue, context, request, this::offeredHosts, null, terminal, finished);
    }

    private List<Host> offeredHosts() {
        if (offered.isEmpty()) {
            throw new Refusal("the DVM has no host left", "Add some with 'muster dvm add'.");
        }
        return offered;
    }

    /** Ends the jobs, and then the daemons. */
    public void stop(Runnable stopped) {
        stopping = true;
        venue.jobs().forEach(job -> job.interrupt(TERMINATED, "the job was ended, since its DVM is stopping"));
        venue.whenEmpty(() -> venue.fleet.close(stopped));
    }
}
