package dev.muster.server.preload;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Plugin;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.plm.Symptom;
import dev.muster.plm.Target;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.Installation;
import dev.muster.runtime.link.Starters;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Has any plm start a shell in each daemon's place, with {@code libexec/preload-login.sh} for its briefing. The real briefing
 * follows when that shell has become the daemon.
 */
final class PreloadStarter implements Starter, Starter.Listener {
    private final Node node;
    private final LocalInstallation local;
    private final Installation heads;
    private final Listener listener;
    private final Starter shells;
    private final String script;
    private final Map<Integer, Login> logins = new HashMap<>();
    private @Nullable ArchiveSender sender;

    PreloadStarter(Plm plm, Node node, LocalInstallation local, Installation heads, Listener listener) {
        this.node = node;
        this.local = local;
        this.heads = heads;
        this.listener = listener;
        try {
            script = script();
        } catch (IOException e) {
            throw new Refusal("cannot read Muster's own files: " + e.getMessage(), "Unpack or build it again.");
        }
        shells = Starters.openForStreams(plm, node, Plm.SHELL, this);
    }

    private String script() throws IOException {
        boolean stockFelix =
                node.environment().text("MUSTER_STOCK_FELIX").orElse("").equals("1");
        String prefix = node.get(Frameworks.PREFIX);
        String home = prefix.isEmpty() ? heads.home() : prefix;
        StringBuilder text = new StringBuilder(stockFelix ? "export MUSTER_STOCK_FELIX=1\n" : "");
        text.append("muster_name=").append(quoted(local.copyName(heads, stockFelix)));
        text.append(" muster_arch=").append(quoted(LocalInstallation.architecture()));
        text.append(" muster_cache=").append(quoted(node.get(Frameworks.PRELOAD_DIR)));
        text.append(" muster_home=").append(quoted(home));
        text.append(" muster_java=").append(quoted(heads.daemonCommand().getLast()));
        text.append(" muster_build=").append(quoted(local.build()));
        text.append("\nset --");
        for (Plugin plugin : heads.pluginsAt(home)) {
            text.append(plugin.problem().isEmpty() ? " " + quoted(plugin.jar()) : "");
        }
        for (String line : local.read("libexec/preload-login.sh").split("\n", -1)) {
            String code = line.trim();
            text.append(code.isEmpty() || code.startsWith("#") ? "" : "\n" + code);
        }
        return text.toString();
    }

    static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    @Override
    public void start(List<Target> targets, Bytes briefing) {
        if (!shells.hasStreams()) {
            throw new Refusal(
                    "--preload-muster needs a stream to each daemon, which a starter such as Slurm's srun does not give",
                    "Use --mca plm ssh, or put Muster on the hosts and name its folder with --prefix.");
        }
        for (Target target : targets) {
            logins.put(target.index(), new Login(target, briefing));
            // The braces make the shell read all of it before it runs any.
            shells.start(List.of(target), Bytes.utf8("{ muster_index=" + target.index() + "\n" + script + "\n}\n"));
        }
    }

    @Override
    public boolean startsAlongTree() {
        return shells.startsAlongTree();
    }

    @Override
    public boolean hearsSignals() {
        return shells.hearsSignals();
    }

    @Override
    public Optional<String> remedyForLoss(int index) {
        return shells.remedyForLoss(index);
    }

    @Override
    public String remedy() {
        return "Check that the launcher can run /bin/sh there without a prompt, and that it passes on standard input"
                + " (docker and kubectl need -i).";
    }

    @Override
    public List<Symptom> symptoms() {
        return shells.symptoms();
    }

    @Override
    public void cameUp(int index) {
        shells.cameUp(index);
    }

    @Override
    public String abandon(int index) {
        Login login = logins.remove(index);
        String said = shells.abandon(index);
        return login != null && login.copying ? said + "\n  The copy of Muster had stalled." : said;
    }

    @Override
    public void close(Runnable closed) {
        logins.clear();
        shells.close(closed);
    }

    @Override
    public void attempting(int index, String command) {
        Login login = logins.get(index);
        if (login != null) {
            login.command = command;
        }
        listener.attempting(index, command);
    }

    @Override
    public void greeted(int index, Conduit stream) {
        Login login = logins.get(index);
        if (login != null) {
            login.stream = stream;
            stream.onReadable(login);
        }
    }

    @Override
    public void greetedWithoutStream(int index) {
        throw new IllegalStateException("a starter that has streams gave none");
    }

    @Override
    public void signalled(int number) {
        listener.signalled(number);
    }

    @Override
    public void logged(String line) {
        listener.logged(line);
    }

    @Override
    public void ended(int index, String how) {
        logins.remove(index);
        listener.ended(index, how);
    }

    /** The talk with one shell, until its daemon greets. */
    final class Login implements Runnable {
        private static final int LONGEST_LINE = 4096;

        final Target target;
        private final Bytes briefing;
        private String command = "";
        private String unread = "";
        private boolean copying;
        private @Nullable Conduit stream;

        private Login(Target target, Bytes briefing) {
            this.target = target;
            this.briefing = briefing;
        }

        boolean isOpen() {
            return equals(logins.get(target.index()));
        }

        /** The daemon's time starts again, since a copy may take any time for as long as it gets on. */
        void madeProgress() {
            copying = true;
            listener.attempting(target.index(), command);
        }

        void fail(String problem, String remedy) {
            if (logins.remove(target.index(), this)) {
                String _ = shells.abandon(target.index());
                listener.ended(target.index(), "  muster: " + problem + "\n  muster: " + remedy);
            }
        }

        /** Reads what the shell says. */
        @Override
        public void run() {
            Conduit shell = stream;
            if (shell == null) {
                return;
            }
            Bytes more = shell.read();
            if (more == null || !isOpen()) {
                shell.onReadable(null);
                return;
            }
            unread += more.toLatin1();
            for (int end = unread.indexOf('\n'); end >= 0 && isOpen(); end = unread.indexOf('\n')) {
                String line = unread.substring(0, end + 1);
                unread = unread.substring(end + 1);
                answer(line, shell);
            }
            unread = unread.substring(Math.max(0, unread.length() - LONGEST_LINE));
        }

        private void answer(String line, Conduit shell) {
            if (line.endsWith(Plm.GREETING)) {
                // The daemon says no more until it has its briefing, so nothing of the transport's has been read.
                logins.remove(target.index());
                stream = null;
                shell.onReadable(null);
                shell.write(briefing);
                listener.greeted(target.index(), shell);
            } else if (line.equals("busy\n")) {
                madeProgress();
            } else if (line.equals("size\n")) {
                sender().sendSize(this, shell);
            } else if (line.equals("send\n")) {
                sender().sendArchive(this, shell);
            }
        }

        private ArchiveSender sender() {
            if (sender == null) {
                sender = new ArchiveSender(node, local, local.plugins(heads));
            }
            return sender;
        }
    }
}
