package dev.muster.runtime;

import java.util.EnumMap;
import java.util.Map;
import java.util.OptionalLong;

/** Where a launch's time goes, as the head sees it. Each moment counts towards the phase that ends next. */
public final class Timing {
    /** In the order in which they are shown. */
    public enum Phase {
        SCRIPT("launcher script"),
        JVM("starting Java"),
        COMPONENTS("options, Felix and components"),
        PLACING("finding hosts and placing ranks"),
        DAEMONS("starting daemons"),
        RESTORING("preparing snapshots"),
        SPAWNING("starting ranks"),
        CONNECTING("until all ranks reach MPI_Init or join"),
        RUNNING("running"),
        RECOVERING("recovering from failures"),
        ENDING("ending what is left of the ranks"),
        DRAINING("receiving the last output"),
        CLOSING("writing it, and ending daemons");

        private final String label;

        Phase(String label) {
            this.label = label;
        }
    }

    private static final long NS_PER_TENTH = 100_000;

    private final Map<Phase, Long> spentNs = new EnumMap<>(Phase.class);
    private OptionalLong lastNs = OptionalLong.empty();

    /** Does nothing if it has begun already. Times are by the loop's clock. */
    public void begin(long nowNs) {
        if (lastNs.isEmpty()) {
            lastNs = OptionalLong.of(nowNs);
        }
    }

    public void ended(Phase phase, long nowNs) {
        long spent = Math.max(0, nowNs - lastNs.orElse(nowNs));
        spentNs.put(phase, spentNs.getOrDefault(phase, 0L) + spent);
        lastNs = OptionalLong.of(lastNs.orElse(nowNs) + spent);
    }

    public String report() {
        long totalNs = 0;
        StringBuilder text = new StringBuilder("where the time went, in ms");
        for (Map.Entry<Phase, Long> phase : spentNs.entrySet()) {
            totalNs += phase.getValue();
            addRow(text, phase.getValue(), phase.getKey().label);
        }
        addRow(text, totalNs, "total");
        return text.toString();
    }

    private static void addRow(StringBuilder text, long ns, String label) {
        long tenths = (ns + NS_PER_TENTH / 2) / NS_PER_TENTH;
        String number = tenths / 10 + "." + tenths % 10;
        text.append('\n')
                .repeat(' ', Math.max(0, 10 - number.length()))
                .append(number)
                .append("  ")
                .append(label);
    }
}
