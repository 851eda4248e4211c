package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.grpcomm.Bid;
import dev.muster.grpcomm.Group;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.OperationFacts;
import dev.muster.routed.Routes;
import dev.muster.testkit.TestNetwork.Delivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every grpcomm component must do, on trees of several shapes whose links take random times. */
public abstract class GrpcommContract {
    protected GrpcommContract() {}

    protected abstract Grpcomm component();

    protected final GrpcommDaemons daemons(Routes routes, long seed) {
        return new GrpcommDaemons(component(), routes, seed);
    }

    /** The trees on which the component is tried. */
    protected List<Routes> trees(int size) {
        Random random = new Random(size);
        return List.of(
                TestNetwork.tree(size, member -> 0),
                TestNetwork.tree(size, member -> member - 1),
                TestNetwork.tree(size, member -> (member - 1) / 2),
                TestNetwork.tree(size, random::nextInt));
    }

    /** Tries a network that reaches any peer, and one that follows the tree, repeats each message and names racks. */
    private void check(Routes routes, long seed, List<Group> groups, int rounds, IntUnaryOperator lengthByMember) {
        check(daemons(routes, seed), seed, groups, rounds, lengthByMember);
        GrpcommDaemons relayed = daemons(routes, seed);
        relayed.network().forbidDirect();
        relayed.network().repeatEverything();
        relayed.network().useRacks(member -> member % 4 == 0 ? "" : "rack" + member % 3);
        check(relayed, seed, groups, rounds, lengthByMember);
    }

    /** Each member starts its operations in order, at random moments, without waiting for any to end. */
    private static void check(
            GrpcommDaemons daemons, long seed, List<Group> groups, int rounds, IntUnaryOperator lengthByMember) {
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
                    daemons.loop()
                            .after(Duration.ofNanos(delayNs), () -> daemons.start(member, group, Bytes.wrap(part)));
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
                check(routes, size, everyone(size), 2, member -> member * 37 % 5 * 100);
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
                GrpcommDaemons daemons = daemons(routes, late);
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
            GrpcommDaemons daemons = daemons(routes, 3);
            for (int member : group.members().toArray()) {
                daemons.collectives(member)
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
        GrpcommDaemons daemons = daemons(TestNetwork.tree(3, member -> 0), 1);
        assertThatThrownBy(() -> daemons.start(1, new Group("ends", Ranges.of(0, 2)), Bytes.EMPTY))
                .isInstanceOf(Refusal.class);
    }

    @Test
    public void keepsTheNextDropsThePreviousAndRefusesAnyOtherOperation() {
        Group group = new Group("fence", Ranges.of(0, 2, 3, 5, 7));
        for (Routes routes : trees(8)) {
            GrpcommDaemons ahead = daemons(routes, 1);
            List<Delivery> first = ahead.allgather(group);
            int hops = ahead.network().hops().size();
            first.forEach(ahead.network()::inject);
            ahead.runUntilQuiet();
            assertThat(ahead.network().hops()).hasSize(hops);
            assertThat(ahead.progress()).isEmpty();

            List<Delivery> second = ahead.allgather(group);
            assertRefused(ahead, first, "operation 0", "operation 2 of fence among daemons 0,2-3,5,7");

            GrpcommDaemons behind = daemons(routes, 2);
            assertRefused(behind, ahead.allgather(group), "operation 2", "operation 0 of fence");
            second.forEach(behind.network()::inject);
            behind.allgather(group);
            // Nobody else starts, so only what was kept can end the second operation.
            behind.start(3, group, GrpcommDaemons.mark(3));
            behind.runUntilQuiet();
            assertThat(behind.results(3, group))
                    .isEqualTo(ahead.results(3, group).subList(0, 2));
        }
    }

    private static void assertRefused(GrpcommDaemons daemons, List<Delivery> messages, String... words) {
        assertThat(messages).isNotEmpty();
        for (Delivery message : messages) {
            assertThatThrownBy(() -> daemons.network().inject(message))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContainingAll(words);
        }
    }

    @Test
    public void progressShowsWhatHasArrivedAndLeadsToTheLateMember() {
        for (int size : new int[] {2, 7, 13}) {
            Group group = everyone(size).getFirst();
            for (Routes routes : trees(size)) {
                for (int late = 0; late < size; late++) {
                    checkProgress(daemons(routes, late), group, late);
                }
            }
        }
    }

    private static void checkProgress(GrpcommDaemons daemons, Group group, int late) {
        int[] early = Arrays.stream(group.members().toArray())
                .filter(member -> member != late)
                .toArray();
        Arrays.stream(early).forEach(member -> daemons.start(member, group, GrpcommDaemons.mark(member)));
        daemons.runUntilQuiet();
        for (int member : early) {
            assertThat(daemons.collectives(member).progress()).singleElement().satisfies(progress -> {
                assertThat(progress.group()).isEqualTo(group);
                assertThat(progress.sequence()).isZero();
                assertThat(progress.contributed())
                        .isEqualTo(Ranges.of(daemons.marksReceivedBy(member)).union(Ranges.of(member)));
            });
            int awaited = member;
            for (int hop = 0; hop < early.length && awaited != late; hop++) {
                awaited = daemons.collectives(awaited)
                        .progress()
                        .getFirst()
                        .awaited()
                        .get(0);
            }
            assertThat(awaited).as("whom %d waits for in the end", member).isEqualTo(late);
        }
        assertThat(daemons.collectives(late).progress()).allSatisfy(progress -> {
            assertThat(progress.awaited().toArray()).contains(late);
            assertThat(progress.contributed()).isEqualTo(Ranges.of(daemons.marksReceivedBy(late)));
        });
        daemons.start(late, group, Bytes.EMPTY);
        daemons.runUntilQuiet();
        assertThat(daemons.progress()).isEmpty();
    }

    @Test
    public void everyMemberBidsAlikeAndAbstainsFromAllOrNone() {
        Grpcomm component = component();
        Set<Boolean> abstains = new HashSet<>();
        for (int size : new int[] {1, 2, 3, 63, 64, 65, 4096, 10_000}) {
            for (OperationFacts direct : List.of(OperationFacts.barrier(size), OperationFacts.allgather(size))) {
                for (OperationFacts operation : List.of(direct, direct.withoutDirectLinks())) {
                    Bid bid = component.bid(new TestNode(0, new VirtualLoop()), operation);
                    assertThat(component().bid(new TestNode(size - 1, new VirtualLoop()), operation))
                            .as("the last member's bid for %s", operation)
                            .isNotNull()
                            .isEqualTo(bid);
                    abstains.add(bid == Bid.ABSTAIN);
                }
            }
        }
        assertThat(abstains).as("whether it abstains").hasSize(1);
    }

    /** Returns daemons of that number, all children of the first, after one allgather whose steps can be counted. */
    protected final GrpcommDaemons afterOneAllgather(int size) {
        GrpcommDaemons daemons = daemons(TestNetwork.tree(size, member -> 0), 1);
        daemons.allgatherInLockstep();
        return daemons;
    }
}
