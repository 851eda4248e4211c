package dev.muster.runtime.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.HealedRoutes;
import dev.muster.sstore.Store;
import dev.muster.sstore.shared.SnapshotFolder;
import dev.muster.testkit.TestNetwork;
import dev.muster.testkit.VirtualLoop;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SavedLaunchTest {
    private static final Routes CHAIN = TestNetwork.tree(4, member -> member - 1);

    private static <T> T fake(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    /** Returns the daemons that the store hears are gone, when daemon 2 is lost. Each runs the rank of its number. */
    private static List<Object> goneWith(Routes routes) {
        VirtualLoop loop = new VirtualLoop();
        SaveLedger ledger = new SaveLedger(4, 4, fake(SaveLedger.Listener.class, (_, _, _) -> true));
        Checkpoints checkpoints = new Checkpoints(
                loop, 4, "USR1", Duration.ZERO, fake(Checkpoints.Ranks.class, (_, _, _) -> true), ledger);
        SavedLaunch.Books books = new SavedLaunch.Books(
                fake(SnapshotFolder.class, (_, _, _) -> true), ledger, checkpoints, new Warnings(_ -> {}), () -> {});
        List<Object> gone = new ArrayList<>();
        Store store = fake(Store.class, (_, _, arguments) -> gone.add(arguments[0]));
        new SavedLaunch(new TestNetwork(loop, routes, 1).messenger(0), store, books, Ranges.below(4), rank -> rank)
                .lost(2);
        return gone;
    }

    @Test
    void theDaemonsBelowALostOneAreGoneTooUnlessTheTreeHasHealed() {
        assertThat(goneWith(CHAIN)).containsExactly(2, 3);
        assertThat(goneWith(new HealedRoutes(CHAIN, member -> member != 2))).containsExactly(2);
    }
}
