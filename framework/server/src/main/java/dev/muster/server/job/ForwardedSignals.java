package dev.muster.server.job;

import dev.muster.core.Refusal;
import dev.muster.posix.signal.Signals;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The signals that {@code --forward-signals} can name. */
public final class ForwardedSignals {
    /** Those that a plain run handles only if they are named: ABRT, ALRM, URG, XCPU, VTALRM, PROF and PWR. */
    public static final List<Integer> OPTIONAL = List.of(6, 14, Signals.URG, 24, 26, 27, 30);

    private ForwardedSignals() {}

    /** Returns the numbers of signals that are given by name or number, with commas between them. Or refuses. */
    public static List<Integer> parse(String list) {
        List<Integer> known =
                new ArrayList<>(List.of(Signals.HUP, Signals.INT, Signals.TERM, Signals.USR1, Signals.USR2));
        known.addAll(OPTIONAL);
        List<String> names = new ArrayList<>();
        for (int signal : known) {
            names.add(Signals.name(signal).substring("SIG".length()));
        }
        List<Integer> signals = new ArrayList<>();
        for (String item : list.split(",", -1)) {
            String name = item.strip().toUpperCase(Locale.ROOT);
            int index = name.matches("[0-9]{1,2}")
                    ? known.indexOf(Integer.valueOf(name))
                    : names.indexOf(name.replaceFirst("^SIG", ""));
            if (index < 0) {
                throw new Refusal(
                        "Muster cannot forward the signal '" + item + "'",
                        "Name some of " + String.join(", ", names) + ".");
            }
            signals.add(known.get(index));
        }
        return List.copyOf(signals);
    }
}
