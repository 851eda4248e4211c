package dev.muster.plm.ssh;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.plm.Target;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import dev.muster.services.Services;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps one ssh per daemon, for as long as the daemon runs. */
final class SshStarter implements Starter {
    private static final Duration TIME_TO_END = Duration.ofSeconds(2);

    private record Waiting(Target target, Bytes briefing) {}

    private final Node node;
    private final SshCommand command;
    private final Listener listener;
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private final Map<Integer, ChildProcess> followed = new HashMap<>();
    private final Set<ChildProcess> running = new HashSet<>();
    private final Set<ChildProcess> loggingIn = new HashSet<>();
    private @Nullable Runnable closed;

    SshStarter(Node node, SshCommand command, Listener listener) {
        this.node = node;
        this.command = command;
        this.listener = listener;
    }

    @Override
    public boolean startsAlongTree() {
        return !node.get(SshPlm.NO_TREE_SPAWN);
    }

    @Override
    public void start(List<Target> targets, Bytes briefing) {
        for (Target target : targets) {
            waiting.add(new Waiting(target, briefing));
        }
        Services.of(node).processes().reserve(waiting.size());
        node.loop().post(this::startNext);
    }

    /** One at each turn of the loop, which stays responsive that way. */
    private void startNext() {
        if (waiting.isEmpty() || loggingIn.size() >= node.get(SshPlm.CONCURRENCY)) {
            return;
        }
        Waiting next = waiting.remove();
        int index = next.target.index();
        node.loop().post(this::startNext);
        ChildProcess ssh;
        String program;
        try {
            Command login = Command.of(command.to(next.target));
            node.log(Plm.FRAMEWORK).debug("running {}", login);
            listener.attempting(index, login.toString());
            program = login.words().getFirst();
            ssh = Services.of(node).processes().start(login);
        } catch (Refusal e) {
            listener.ended(index, e.getMessage());
            return;
        }
        followed.put(index, ssh);
        running.add(ssh);
        loggingIn.add(ssh);
        ssh.stream().write(next.briefing);
        GreetedStream.await(node.loop(), ssh.stream(), stream -> {
            leaveLogin(ssh);
            if (followed.containsKey(index)) {
                listener.greeted(index, stream);
            }
        });
        ssh.onErrorLine(this::takesLine);
        ssh.onExit(exit -> ended(index, ssh, program + " " + exit + ssh.lastLines()));
    }

    private boolean takesLine(String line) {
        boolean log = line.startsWith(Plm.LOG_PREFIX);
        if (log) {
            listener.logged(line);
        }
        return log;
    }

    private void leaveLogin(ChildProcess ssh) {
        loggingIn.remove(ssh);
        node.loop().post(this::startNext);
    }

    private void ended(int index, ChildProcess ssh, String how) {
        ssh.stream().close();
        running.remove(ssh);
        leaveLogin(ssh);
        if (followed.remove(index, ssh)) {
            listener.ended(index, how);
        }
        reportIfClosed();
    }

    @Override
    public String abandon(int index) {
        ChildProcess ssh = followed.remove(index);
        if (ssh == null) {
            return "";
        }
        ssh.kill();
        return ssh.lastLines();
    }

    @Override
    public void close(Runnable whenClosed) {
        closed = whenClosed;
        waiting.clear();
        followed.clear();
        for (ChildProcess ssh : running) {
            ssh.stream().closeOutput();
        }
        loggingIn.forEach(ChildProcess::kill);
        node.loop().after(TIME_TO_END, () -> running.forEach(ChildProcess::kill));
        node.loop().post(this::reportIfClosed);
    }

    private void reportIfClosed() {
        Runnable callback = closed;
        if (callback != null && running.isEmpty()) {
            closed = null;
            callback.run();
        }
    }
}
