package dev.muster.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.client.plugins.RankCatalog;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.grpcomm.Bid;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.OperationFacts;
import dev.muster.grpcomm.shared.Bidding;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Selection;
import dev.muster.mca.Settings;
import dev.muster.routed.Messenger;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The choice for each operation. This module's class path has every built-in component. */
class GrpcommBidsTest {
    private final Catalog catalog = new RankCatalog();
    private final Node node =
            new RankNode(Session.nameOf(0, 0), "host", new CombiningLoop(), new Settings(), new Environment());

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # list      | members | direct | barrier | winner | asked
            ''          | 63      | true   | false   | tree   | 1
            ''          | 64      | true   | false   | recdub | 4
            ''          | 65      | true   | false   | bruck  | 2
            ''          | 10000   | true   | false   | bruck  | 2
            ''          | 10000   | true   | true    | tree   | 1
            ''          | 10000   | false  | false   | tree   | 1
            recdub,tree | 4       | true   | false   | tree   | 2
            recdub,tree | 65      | true   | false   | recdub | 2
            ring,recdub | 4       | true   | false   | ring   | 2
            ring,recdub | 64      | true   | false   | recdub | 2
            ^recdub     | 64      | true   | false   | tree   | 4
            hier        | 64      | true   | false   | hier   | 0
            """)
    void theBuiltInComponentsShareOutTheOperations(
            String list, int members, boolean direct, boolean barrier, String winner, int asked) {
        OperationFacts facts = barrier ? OperationFacts.barrier(members) : OperationFacts.allgather(members);
        List<ComponentInfo> loaded = new ArrayList<>();
        ComponentInfo chosen = Bidding.winner(
                Selection.parse(Grpcomm.FRAMEWORK, list).among(Grpcomm.FRAMEWORK, catalog, "the test"),
                candidate -> {
                    loaded.add(candidate);
                    return (Grpcomm) catalog.load(candidate);
                },
                node,
                direct ? facts : facts.withoutDirectLinks());
        assertThat(chosen.name()).isEqualTo(winner);
        assertThat(loaded).hasSize(asked);
    }

    @Test
    void oneThatDoesNotBidServesOnlyIfItIsFirst() {
        Grpcomm silent = (_, _) -> {
            throw new AssertionError("it is not opened");
        };
        assertThat(winner(silent, new Fixed(Bid.TAKE))).isSameAs(silent);
        assertThat(winner(new Fixed(Bid.PASS), silent)).isEqualTo(new Fixed(Bid.PASS));
        assertThat(winner(new Fixed(Bid.PASS), silent, new Fixed(Bid.TAKE))).isEqualTo(new Fixed(Bid.TAKE));
    }

    private Grpcomm winner(Grpcomm... candidates) {
        return Bidding.winner(List.of(candidates), candidate -> candidate, node, OperationFacts.barrier(2));
    }

    private record Fixed(Bid answer) implements Grpcomm {
        @Override
        public Bid bid(Node node, OperationFacts operation) {
            return answer;
        }

        @Override
        public Collectives open(Node node, Messenger messenger) {
            throw new AssertionError("it is not opened");
        }
    }
}
