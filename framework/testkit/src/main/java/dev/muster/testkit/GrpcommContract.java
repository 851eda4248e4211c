package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Group;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.routed.Routes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every grpcomm component must do, on trees of several shapes whose links take random times. */
public abstract class GrpcommContract {
    protected GrpcommContract() {}

    protected abstract Grpcomm component();

    /** The component, opened on every daemon of a tree. */
    protected final class Daemons {
        private final VirtualLoop loop = new VirtualLoop();
        private final TestNetwork network;
        private final List<Collectives> collectives = new ArrayList<>();
        private final Map<Group, Map<Integer, List<List<Bytes>>>> results = new HashMap<>();
        private boolean insideCall;

        private Daemons(Routes routes, long seed) {
            // A daemon opens its components before it knows how large the tree is.
            network = new TestNetwork(loop, TestNetwork.tree(1, member -> 0), seed);
            for (int i = 0; i < routes.size(); i++) {
                collectives.add(component().open(new TestNode(i, loop), network.messenger(i)));
            }
            network.reroute(routes);
        }

        public void start(int member, Group group, Bytes contribution) {
            insideCall = true;
            collectives.get(member).allgather(group, contribution, all -> {
                assertThat(insideCall).as("called back inside allgather").isFalse();
                results(member, group).add(all);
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

        public List<TestNetwork.Hop> hops() {
            return network.hops();
        }
    }

    protected final Daemons daemons(Routes routes, long seed) {
        return new Daemons(routes, seed);
    }

    private static List<Routes> trees(int size) {
        Random random = new Random(size);
        return List.of(
                TestNetwork.tree(size, member -> 0),
                TestNetwork.tree(size, member -> member - 1),
                TestNetwork.tree(size, member -> (member - 1) / 2),
                TestNetwork.tree(size, random::nextInt));
    }

    /** Each member starts its operations in order, at random moments, without waiting for any to end. */
    private void check(Routes routes, long seed, List<Group> groups, int rounds, IntUnaryOperator lengthByMember) {
        Daemons daemons = daemons(routes, seed);
        Random random = new Random(seed);
        Map<Group, List<List<Bytes>>> expected = new HashMap<>();
        for (Group group : groups) {
            List<List<Bytes>> byRound =
                    Stream.<List<Bytes>>generate(ArrayList::new).limit(rounds).toList();
            expected.put(group, byRound);
            for (int member : group.members().toArray()) {
                long delayNs = 0;
                for (List<Bytes> round : byRound) {
                    byte[] part = new byte[lengthByMember.applyAsInt(member)];
                    random.nextBytes(part);
                    round.add(Bytes.wrap(part));
                    delayNs += random.nextInt(4_000_000);
                    daemons.loop.after(Duration.ofNanos(delayNs), () -> daemons.start(member, group, Bytes.wrap(part)));
                }
            }
        }
        daemons.runUntilQuiet();
        for (Group group : groups) {
            for (int member : group.members().toArray()) {
                assertThat(daemons.results(member, group))
                        .as("member %d of %s, seed %d", member, group, seed)
                        .isEqualTo(expected.get(group));
            }
        }
    }

    private static List<Group> everyone(int size) {
        return List.of(new Group("all", Ranges.below(size)));
    }

    @Test
    public void gathersEmptyAndUnevenContributionsAtEverySize() {
        for (int size = 1; size <= 33; size++) {
            for (Routes routes : trees(size)) {
                check(routes, size, everyone(size), 1, member -> 0);
                check(routes, size, everyone(size), 2, member -> member * 37 % 5 * 50);
            }
        }
    }

    @Test
    public void gathersLargeContributions() {
        for (Routes routes : trees(6)) {
            check(routes, 1, everyone(6), 1, member -> 1 << 20);
        }
    }

    @Test
    public void aHundredOperationsUnderWayEndInOrder() {
        for (Routes routes : trees(13)) {
            check(routes, 2, everyone(13), 100, member -> 4);
        }
    }

    @Test
    public void groupsThatOverlapOrShareANameOrMembersStayApart() {
        for (int seed = 0; seed < 25; seed++) {
            Random random = new Random(seed);
            Ranges some = Ranges.of(random.ints(1 + seed % 9, 0, 20).toArray());
            Ranges others = Ranges.of(random.ints(10, 0, 20).toArray());
            for (Routes routes : trees(20)) {
                check(
                        routes,
                        seed,
                        List.of(new Group("a", some), new Group("b", some), new Group("a", others)),
                        3,
                        member -> 4);
            }
        }
    }

    @Test
    public void nobodyIsReleasedBeforeTheLastMemberArrives() {
        Group group = new Group("fence", Ranges.of(0, 2, 3, 5, 6));
        int[] members = group.members().toArray();
        for (Routes routes : trees(8)) {
            for (int late : members) {
                Daemons daemons = daemons(routes, late);
                Arrays.stream(members).filter(m -> m != late).forEach(m -> daemons.start(m, group, Bytes.EMPTY));
                daemons.runUntilQuiet();
                Arrays.stream(members)
                        .forEach(m -> assertThat(daemons.results(m, group)).isEmpty());
                daemons.start(late, group, Bytes.EMPTY);
                daemons.runUntilQuiet();
                Arrays.stream(members)
                        .forEach(m -> assertThat(daemons.results(m, group)).hasSize(1));
            }
        }
    }

    @Test
    public void theNextOperationMayStartFromTheCallback() {
        Group group = new Group("all", Ranges.below(7));
        for (Routes routes : trees(7)) {
            Daemons daemons = daemons(routes, 3);
            for (int member : group.members().toArray()) {
                daemons.collectives
                        .get(member)
                        .allgather(
                                group,
                                Bytes.utf8("" + member),
                                all -> daemons.start(member, group, all.get(6 - member)));
            }
            daemons.runUntilQuiet();
            for (int member : group.members().toArray()) {
                assertThat(daemons.results(member, group)).hasToString("[[6, 5, 4, 3, 2, 1, 0]]");
            }
        }
    }

    @Test
    public void refusesADaemonOutsideTheGroup() {
        Daemons daemons = daemons(TestNetwork.tree(3, member -> 0), 1);
        assertThatThrownBy(() -> daemons.start(1, new Group("ends", Ranges.of(0, 2)), Bytes.EMPTY))
                .isInstanceOf(Refusal.class);
    }
}
