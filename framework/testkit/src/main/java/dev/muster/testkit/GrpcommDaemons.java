package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Group;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.Progress;
import dev.muster.routed.Routes;
import dev.muster.testkit.TestNetwork.Delivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A grpcomm component, opened on every daemon of a {@link TestNetwork}. */
public final class GrpcommDaemons {
    private static final int STEP_NS = 1000;
    private static final Pattern MARK = Pattern.compile("<member (\\d+)>");

    private final VirtualLoop loop = new VirtualLoop();
    private final TestNetwork network;
    private final List<Collectives> collectives = new ArrayList<>();
    private final Map<Group, Map<Integer, List<List<Bytes>>>> results = new HashMap<>();
    private boolean insideCall;
    private long lastResultNs;

    public GrpcommDaemons(Grpcomm component, Routes routes, long seed) {
        // A daemon may open its components before it knows how large the tree is.
        network = new TestNetwork(loop, TestNetwork.tree(1, member -> 0), seed);
        for (int i = 0; i < routes.size(); i++) {
            collectives.add(component.open(new TestNode(i, loop), network.messenger(i)));
        }
        network.reroute(routes);
    }

    /** A contribution that can be found in a message. */
    static Bytes mark(int member) {
        return Bytes.utf8("<member " + member + ">");
    }

    public TestNetwork network() {
        return network;
    }

    VirtualLoop loop() {
        return loop;
    }

    Collectives collectives(int daemon) {
        return collectives.get(daemon);
    }

    public void start(int member, Group group, Bytes contribution) {
        insideCall = true;
        collectives(member).allgather(group, contribution, all -> {
            assertThat(insideCall).as("called back inside allgather").isFalse();
            results(member, group).add(all);
            lastResultNs = loop.nowNs();
        });
        insideCall = false;
    }

    /** What the member's operations have given so far, in the order in which they ended. */
    public List<List<Bytes>> results(int member, Group group) {
        return results.computeIfAbsent(group, _ -> new HashMap<>()).computeIfAbsent(member, _ -> new ArrayList<>());
    }

    public void runUntilQuiet() {
        loop.advance(Duration.ofMinutes(1));
    }

    /** Runs one operation on marks, checks its result, and returns its messages. */
    List<Delivery> allgather(Group group) {
        int before = network.deliveries().size();
        int[] members = group.members().toArray();
        Arrays.stream(members).forEach(member -> start(member, group, mark(member)));
        runUntilQuiet();
        List<Bytes> marks =
                Arrays.stream(members).mapToObj(GrpcommDaemons::mark).toList();
        Arrays.stream(members)
                .forEach(member -> assertThat(results(member, group)).endsWith(marks));
        return network.deliveries().stream().skip(before).toList();
    }

    /** Runs a first operation among all, in which they start at once and every hop takes the same time. */
    public void allgatherInLockstep() {
        network.fixDelay(STEP_NS);
        allgather(new Group("all", Ranges.below(collectives.size())));
    }

    /** The longest sequence of hops in {@link #allgatherInLockstep}. */
    public int steps() {
        return (int) (lastResultNs / STEP_NS);
    }

    /** The far end of each hop from the daemon, in order. */
    public List<Integer> receiversOf(int daemon) {
        return network.hops().stream()
                .filter(hop -> hop.from() == daemon)
                .map(TestNetwork.Hop::to)
                .toList();
    }

    /** The members whose contributions to {@link #allgatherInLockstep} came to the daemon, as often as they came. */
    public List<Integer> marksReceivedBy(int daemon) {
        return network.deliveries().stream()
                .filter(delivery -> delivery.to() == daemon)
                .flatMap(delivery -> MARK.matcher(delivery.body().toLatin1()).results())
                .map(found -> Integer.valueOf(found.group(1)))
                .toList();
    }

    /** What is under way on all daemons. */
    List<Progress> progress() {
        return collectives.stream().flatMap(each -> each.progress().stream()).toList();
    }
}
