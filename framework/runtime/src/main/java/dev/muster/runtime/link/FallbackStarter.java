package dev.muster.runtime.link;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Refusal;
import dev.muster.plm.Starter;
import dev.muster.plm.Symptom;
import dev.muster.plm.Target;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Starts each daemon in one way, and if that fails before the daemon is up, in another within the same deadline. */
final class FallbackStarter implements Starter {
    record Way(String name, Function<Listener, Starter> opens) {}

    /** A daemon that the first way may yet fail. */
    private record Pending(Target target, Bytes briefing) {}

    private final Way firstWay;
    private final Way secondWay;
    private final Listener listener;
    private final FallbackPlm.Observer observer;
    private final Map<Integer, Pending> pending = new HashMap<>();
    private final Set<Integer> attempted = new HashSet<>();
    /** Those that the second way has. Until one is up, with how the first failed. */
    private final Map<Integer, String> handedOver = new HashMap<>();

    private @Nullable Starter first;
    private @Nullable Starter second;
    /** Why the first way can start none. */
    private String unfit = "";

    private boolean streamsNeeded;
    private boolean warned;

    FallbackStarter(Way firstWay, Way secondWay, Listener listener, FallbackPlm.Observer observer) {
        this.firstWay = firstWay;
        this.secondWay = secondWay;
        this.listener = listener;
        this.observer = observer;
        try {
            first = firstWay.opens().apply(new Events());
        } catch (Refusal e) {
            unfit = e.getMessage();
        }
    }

    /** The transport has no other way to the daemons. */
    void needStreams() {
        streamsNeeded = true;
        if (first != null && !first.hasStreams()) {
            unfit = "it has no stream to each daemon, which oob stdio and --preload-muster need";
        }
    }

    private Starter second() {
        if (second == null) {
            second = secondWay.opens().apply(new Events());
        }
        return second;
    }

    private Starter preferred() {
        return first != null && unfit.isEmpty() ? first : second();
    }

    private Starter starterOf(int index) {
        return handedOver.containsKey(index) ? second() : preferred();
    }

    /** The daemons know only of the first way. */
    @Override
    public boolean startsAlongTree() {
        return false;
    }

    @Override
    public boolean hasStreams() {
        return preferred().hasStreams();
    }

    @Override
    public boolean hearsSignals() {
        return preferred().hearsSignals();
    }

    @Override
    public Optional<String> remedyForLoss(int index) {
        return starterOf(index).remedyForLoss(index);
    }

    @Override
    public String remedy() {
        return preferred().remedy();
    }

    @Override
    public List<Symptom> symptoms() {
        return preferred().symptoms();
    }

    @Override
    public void start(List<Target> targets, Bytes briefing) {
        for (Target target : targets) {
            attempted.remove(target.index());
            handedOver.remove(target.index());
            if (unfit.isEmpty()) {
                pending.put(target.index(), new Pending(target, briefing));
            } else {
                warn(target, unfit);
            }
        }
        preferred().start(targets, briefing);
    }

    private void warn(Target target, String why) {
        observer.fellBack(
                target.index(),
                "plm " + firstWay.name() + " cannot start the daemon on " + target.host() + ", so plm "
                        + secondWay.name()
                        + " is tried, which the scheduler may not account for: "
                        + why.replace("  muster: ", "").strip() + "\nGive --mca plm " + secondWay.name()
                        + " to go that way at once, or --mca plm " + firstWay.name() + " to forbid it.",
                !warned);
        warned = true;
    }

    @Override
    public void cameUp(int index) {
        pending.remove(index);
        handedOver.replace(index, "");
        starterOf(index).cameUp(index);
    }

    @Override
    public String abandon(int index) {
        pending.remove(index);
        String earlier = handedOver.getOrDefault(index, "");
        return (earlier.isEmpty() ? "" : "\n" + earlier) + starterOf(index).abandon(index);
    }

    @Override
    public void close(Runnable closed) {
        pending.clear();
        if (first == null || second == null) {
            (first == null ? second() : first).close(closed);
            return;
        }
        int[] open = {2};
        Runnable oneClosed = () -> {
            if (--open[0] == 0) {
                closed.run();
            }
        };
        first.close(oneClosed);
        second.close(oneClosed);
    }

    private final class Events implements Listener {
        @Override
        public void attempting(int index, String command) {
            if (attempted.add(index)) {
                listener.attempting(index, command);
            }
        }

        @Override
        public void greeted(int index, Conduit stream) {
            if (streamsNeeded) {
                // The transport takes this stream for good.
                pending.remove(index);
            }
            listener.greeted(index, stream);
        }

        @Override
        public void greetedWithoutStream(int index) {
            listener.greetedWithoutStream(index);
        }

        @Override
        public void logged(String line) {
            listener.logged(line);
        }

        @Override
        public void signalled(int number) {
            listener.signalled(number);
        }

        @Override
        public void ended(int index, String how) {
            Pending failed = pending.remove(index);
            if (failed == null) {
                listener.ended(index, handedOver.getOrDefault(index, "") + how);
                return;
            }
            String earlier = how + "\nThen with plm " + secondWay.name() + ": ";
            warn(failed.target(), how);
            try {
                second().start(List.of(failed.target()), failed.briefing());
                handedOver.put(index, earlier);
            } catch (Refusal e) {
                listener.ended(index, earlier + e.getMessage());
            }
        }
    }
}
