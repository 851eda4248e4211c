package dev.muster.plm;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import dev.muster.services.Services;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The starter for a plm that runs one command for each daemon. The plm builds that command, and this does the rest: it
 * hands over the briefing, skips banners, passes on log lines, and reports how each daemon ends.
 *
 * {@snippet :
 * public Starter open(Node node, List<String> command, Starter.Listener listener) {
 *     return CommandStarter.builder(node, command, listener).build((target, daemon) -> {
 *         List<String> words = new ArrayList<>(List.of("docker", "exec", "-i", target.host()));
 *         words.addAll(daemon);
 *         return Command.of(words);
 *     });
 * }
 * }
 */
public final class CommandStarter implements Starter {
    /** The part that a plm supplies. */
    @ConsumerType
    @FunctionalInterface
    public interface Launcher {
        /**
         * Returns the command that runs some words on the target's host. It is called on the loop. A {@link Refusal}
         * fails that daemon alone.
         *
         * @param daemon the words, which must arrive unchanged. For a shell, pass {@code Command.of(daemon).toString()}.
         */
        Command command(Target target, List<String> daemon);
    }

    /** A starter's options. */
    public static final class Builder {
        private final Node node;
        private final List<String> command;
        private final Listener listener;
        private final List<Symptom> symptoms = new ArrayList<>();
        private boolean alongTree;
        private int concurrency = 256;
        private @Nullable String name;
        private @Nullable String remedy;
        private @Nullable Path sharedFolder;
        private boolean launcherWaits;
        private @Nullable RetryRule retryRule;

        private Builder(Node node, List<String> command, Listener listener) {
            this.node = node;
            this.command = List.copyOf(command);
            this.listener = listener;
        }

        /** Says whether daemons start further daemons, for which the launcher must work on every host. By default none does. */
        public Builder alongTree(boolean wanted) {
            alongTree = wanted;
            return this;
        }

        /** Limits how many daemons one node is starting at once. The default is 256. */
        public Builder concurrency(int limit) {
            if (limit < 1) {
                throw new IllegalArgumentException("a concurrency of " + limit + " would start no daemon");
            }
            concurrency = limit;
            return this;
        }

        /**
         * Runs the command again, a second later, if it ends with these words before its daemon has greeted.
         *
         * @param limit how often it runs at most
         */
        public Builder retryingOn(String words, int limit) {
            return retrying((failures, how) ->
                    failures < limit && how.contains(words) ? Optional.of(BETWEEN_ATTEMPTS) : Optional.empty());
        }

        /** Runs the command again as the rule says, in place of any earlier rule. */
        public Builder retrying(RetryRule rule) {
            retryRule = rule;
            return this;
        }

        /** Names the launcher in errors, where the command's first word only wraps it. */
        public Builder named(String launcherName) {
            name = launcherName;
            return this;
        }

        /** Sets {@link Starter#remedy}. */
        public Builder remedy(String advice) {
            remedy = advice;
            return this;
        }

        /** Adds to {@link Starter#symptoms}. */
        public Builder symptoms(List<Symptom> known) {
            symptoms.addAll(known);
            return this;
        }

        /**
         * Serves a launcher that carries no standard input. It need carry no output either, and may end with status 0
         * while the daemon runs on. The briefing and the daemon's output then pass through private files.
         *
         * @param sharedFolder where to keep those. Every host must have it at this path, and run its daemon as this user.
         */
        public Builder withoutInput(Path sharedFolder) {
            this.sharedFolder = sharedFolder;
            return this;
        }

        /** Says that a launcher without input lasts as long as its daemon, so that even status 0 fails one that is not up. */
        public Builder launcherWaits() {
            launcherWaits = true;
            return this;
        }

        /** Returns the starter, which has started nothing yet. */
        public CommandStarter build(Launcher launcher) {
            return new CommandStarter(this, launcher);
        }
    }

    private static final Duration TIME_TO_END = Duration.ofSeconds(2);
    private static final Duration BETWEEN_ATTEMPTS = Duration.ofSeconds(1);

    private final Node node;
    private final List<String> command;
    private final Listener listener;
    private final Launcher launcher;
    private final boolean alongTree;
    private final int concurrency;
    private final boolean launcherWaits;
    private final @Nullable RetryRule retryRule;
    private final @Nullable String name;
    private final @Nullable String remedy;
    private final List<Symptom> symptoms;
    private final @Nullable BriefingFolder folder;

    private final Deque<Entry> waiting = new ArrayDeque<>();
    private final Set<Entry> starting = new HashSet<>();
    private final Set<Entry> running = new HashSet<>();
    /** Those that the listener is to hear of. */
    private final Map<Integer, Entry> followed = new HashMap<>();

    private @Nullable Runnable closed;

    private CommandStarter(Builder options, Launcher launcher) {
        this.launcher = launcher;
        node = options.node;
        command = options.command;
        listener = options.listener;
        alongTree = options.alongTree;
        concurrency = options.concurrency;
        launcherWaits = options.launcherWaits;
        retryRule = options.retryRule;
        name = options.name;
        remedy = options.remedy;
        symptoms = List.copyOf(options.symptoms);
        folder = options.sharedFolder == null ? null : new BriefingFolder(node, options.sharedFolder);
    }

    /** Takes the arguments of {@link Plm#open}. */
    public static Builder builder(Node node, List<String> command, Listener listener) {
        return new Builder(node, command, listener);
    }

    @Override
    public boolean startsAlongTree() {
        return alongTree;
    }

    @Override
    public boolean hasStreams() {
        return folder == null;
    }

    @Override
    public String remedy() {
        String advice = remedy == null ? Starter.super.remedy() : remedy;
        return folder == null ? advice : advice + " " + folder.remedy();
    }

    @Override
    public List<Symptom> symptoms() {
        return symptoms;
    }

    @Override
    public void start(List<Target> targets, Bytes briefing) {
        Services.of(node).processes().reserve(waiting.size() + targets.size());
        for (Target target : targets) {
            waiting.add(new Entry(target, briefing, 0, ""));
        }
        node.loop().post(this::startNext);
    }

    /** One at each turn of the loop, which stays responsive that way. */
    private void startNext() {
        if (waiting.isEmpty() || starting.size() >= concurrency) {
            return;
        }
        Entry next = waiting.remove();
        node.loop().post(this::startNext);
        followed.put(next.target.index(), next);
        try {
            next.daemon.start(command, next.briefing);
        } catch (Refusal e) {
            next.ended(lastWords(e));
            return;
        }
        starting.add(next);
        running.add(next);
    }

    /** Puts a refusal as a daemon would, so that its remedy takes the place of the usual one. */
    static String lastWords(Refusal reason) {
        return "  muster: " + reason.getMessage().replace("\n", "\n  muster: ");
    }

    @Override
    public void cameUp(int index) {
        Entry entry = followed.get(index);
        if (entry != null) {
            entry.makeRoom();
            entry.daemon.cameUp();
        }
    }

    @Override
    public String abandon(int index) {
        Entry entry = followed.remove(index);
        if (entry == null) {
            waiting.removeIf(queued -> queued.target.index() == index);
            return "";
        }
        String said = entry.daemon.kill();
        return entry.lastFailure.isEmpty() ? said : "\nAttempt " + entry.failures + ": " + entry.lastFailure;
    }

    @Override
    public void close(Runnable whenClosed) {
        closed = whenClosed;
        waiting.clear();
        followed.clear();
        List.copyOf(running).forEach(entry -> entry.daemon.close());
        node.loop().after(TIME_TO_END, () -> {
            for (Entry entry : List.copyOf(running)) {
                String _ = entry.daemon.kill();
            }
        });
        if (folder != null) {
            // The shared file system may hang.
            node.loop().after(TIME_TO_END.plus(TIME_TO_END), this::reportClosed);
        }
        node.loop().post(this::finishClosing);
    }

    private void finishClosing() {
        if (closed == null || !running.isEmpty()) {
            return;
        }
        if (folder == null) {
            reportClosed();
        } else {
            folder.removeAll(this::reportClosed);
        }
    }

    private void reportClosed() {
        Runnable callback = closed;
        closed = null;
        if (callback != null) {
            callback.run();
        }
    }

    private final class Entry implements StartedDaemon.Owner {
        final Target target;
        final Bytes briefing;
        final StartedDaemon daemon;
        int failures;
        String lastFailure;
        boolean greeted;

        Entry(Target target, Bytes briefing, int failures, String lastFailure) {
            this.failures = failures;
            this.lastFailure = lastFailure;
            this.target = target;
            this.briefing = briefing;
            daemon = folder == null
                    ? new PipedDaemon(node.loop(), target.index(), this)
                    : new FileBriefedDaemon(node.loop(), folder, target.index(), launcherWaits, this);
        }

        void makeRoom() {
            if (starting.remove(this)) {
                node.loop().post(CommandStarter.this::startNext);
            }
        }

        @Override
        public Command attempt(List<String> words) {
            Command built = launcher.command(target, List.copyOf(words));
            node.log(Plm.FRAMEWORK).debug("running {}", built);
            if (failures == 0) {
                listener.attempting(target.index(), built.toString());
            }
            return built;
        }

        @Override
        public String nameOf(Command built) {
            return name == null ? built.words().getFirst() : name;
        }

        @Override
        public ChildProcess run(Command built) {
            return Services.of(node).processes().start(built);
        }

        @Override
        public void greeted(@Nullable Conduit stream) {
            greeted = true;
            lastFailure = "";
            makeRoom();
            if (!equals(followed.get(target.index()))) {
                return;
            }
            if (stream == null) {
                listener.greetedWithoutStream(target.index());
            } else {
                listener.greeted(target.index(), stream);
            }
        }

        @Override
        public boolean takesLine(String line) {
            boolean log = line.startsWith(Plm.LOG_PREFIX);
            if (log) {
                listener.logged(line);
            }
            return log;
        }

        @Override
        public void ended(String how) {
            Optional<Duration> pause =
                    greeted || retryRule == null ? Optional.empty() : retryRule.pause(++failures, how);
            if (pause.isPresent()) {
                lastFailure = how;
                node.loop().after(pause.get(), this::retry);
            } else if (followed.remove(target.index(), this)) {
                listener.ended(target.index(), how);
            }
        }

        private void retry() {
            if (followed.remove(target.index(), this)) {
                // Its time runs already.
                waiting.addFirst(new Entry(target, briefing, failures, lastFailure));
                startNext();
            }
        }

        @Override
        public void gone() {
            makeRoom();
            running.remove(this);
            node.loop().post(CommandStarter.this::finishClosing);
        }
    }
}
