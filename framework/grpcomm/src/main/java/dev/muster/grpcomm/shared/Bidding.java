package dev.muster.grpcomm.shared;

import dev.muster.core.Node;
import dev.muster.grpcomm.Bid;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.OperationFacts;
import java.util.List;
import java.util.function.Function;

/** Chooses the component for an operation. All members have the same list and facts, so they come to the same one. */
public final class Bidding {
    private Bidding() {}

    /** Asks the candidates in turn, and loads none after the one that takes the operation. */
    public static <C> C winner(List<C> candidates, Function<C, Grpcomm> load, Node node, OperationFacts operation) {
        for (int turn = 0; turn < candidates.size() && candidates.size() > 1; turn++) {
            Bid bid = load.apply(candidates.get(turn)).bid(node, operation);
            if (bid == Bid.TAKE || (bid == Bid.ABSTAIN && turn == 0)) {
                return candidates.get(turn);
            }
        }
        return candidates.getFirst();
    }
}
