package dev.muster.ess.singleton;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.TaskMap;
import dev.muster.ess.Ess;
import dev.muster.ess.Membership;
import dev.muster.oob.Transport;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;

/** Plain {@code java}: rank 0 of 1. */
@Provides(framework = Ess.FRAMEWORK, name = "singleton", priority = 0)
public final class SingletonEss implements Ess {
    private static final int NAME_BYTES = 8;
    private static final int KEY_BYTES = 32;

    @Override
    public Membership open(Node node) {
        String name =
                "singleton-" + HexFormat.of().formatHex(node.random(NAME_BYTES).toArray());
        return new Alone(
                new Namespace(name, List.of(node.hostName()), TaskMap.of(0), List.of(1), 1), node.random(KEY_BYTES));
    }

    private record Alone(Namespace namespace, Bytes key) implements Membership {
        @Override
        public int rank() {
            return 0;
        }

        @Override
        public IntFunction<Bytes> contacts(Transport own) {
            return _ -> own.contact();
        }
    }
}
