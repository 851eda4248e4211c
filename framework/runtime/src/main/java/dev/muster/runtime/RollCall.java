package dev.muster.runtime;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Waits for one word from every daemon that is not gone. */
final class RollCall {
    private final FanOut.Roster fleet;
    private final BitSet answered = new BitSet();

    RollCall(FanOut.Roster fleet) {
        this.fleet = fleet;
    }

    void heard(int daemon) {
        answered.set(daemon);
    }

    boolean isComplete() {
        int daemon = answered.nextClearBit(0);
        while (daemon < fleet.size() && fleet.isGone(daemon)) {
            daemon = answered.nextClearBit(daemon + 1);
        }
        return daemon >= fleet.size();
    }

    List<Integer> missing() {
        List<Integer> missing = new ArrayList<>();
        for (int daemon = 0; daemon < fleet.size(); daemon++) {
            if (!answered.get(daemon) && !fleet.isGone(daemon)) {
                missing.add(daemon);
            }
        }
        return missing;
    }
}
