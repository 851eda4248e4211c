package dev.muster.server.preload;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Plugin;
import dev.muster.plm.Plm;
import dev.muster.services.Services;
import dev.muster.services.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Sends one node's archive to the logins that ask for it, each at its own pace. */
final class ArchiveSender {
    private static final int CHUNK_BYTES = 128 << 10;
    private static final Duration TIME_TO_ASK_LAUNCHER = Duration.ofMinutes(1);
    private static final Duration BETWEEN_SIGNS_OF_LIFE = Duration.ofMillis(500);

    private record Request(PreloadStarter.Login login, Conduit shell) {}

    private final Node node;
    private final LocalInstallation local;
    private final List<Plugin> plugins;
    private final Worker worker;
    private final List<Request> waiting = new ArrayList<>();
    private @Nullable TarArchive archive;

    ArchiveSender(Node node, LocalInstallation local, List<Plugin> plugins) {
        this.node = node;
        this.local = local;
        this.plugins = plugins;
        worker = Services.of(node).newWorker();
    }

    void sendSize(PreloadStarter.Login login, Conduit shell) {
        login.madeProgress();
        waiting.add(new Request(login, shell));
        if (archive != null) {
            answer(archive);
        } else if (waiting.size() == 1) {
            prepare();
        }
    }

    private void prepare() {
        if (local.isCopy()) {
            list(() -> CopyContents.ofCopy(local.home));
            return;
        }
        // The launcher script alone knows a daemon's options, and which files of the start-up cache fit.
        List<String> command = List.of(local.home + "/bin/muster", "daemon", local.javaHome.toString(), "--show-java");
        try {
            Runnable _ = Services.of(node)
                    .tools()
                    .ask(
                            command,
                            TIME_TO_ASK_LAUNCHER,
                            printed -> list(() -> CopyContents.ofInstallation(local, printed.toString(), plugins)));
        } catch (Refusal e) {
            failAll(e);
        }
    }

    private void list(Callable<List<TarArchive.Member>> members) {
        worker.call(() -> new TarArchive(members.call()), this::answer, this::failAll);
    }

    private void answer(TarArchive made) {
        archive = made;
        for (Request request : waiting) {
            if (request.login.isOpen()) {
                request.login.madeProgress();
                request.shell.write(Bytes.utf8(made.length() + "\n"));
            }
        }
        waiting.clear();
    }

    private void failAll(Exception why) {
        List<Request> failed = List.copyOf(waiting);
        waiting.clear();
        failed.forEach(request -> fail(request.login, why));
    }

    private void fail(PreloadStarter.Login login, Exception why) {
        login.fail(
                node.hostName() + " cannot read the files for a copy of Muster: " + why,
                "Check the installation in " + local.home + " and the Java in " + local.javaHome + ".");
    }

    void sendArchive(PreloadStarter.Login login, Conduit shell) {
        new Transfer(login, shell, requireNonNull(archive)).next();
    }

    private final class Transfer {
        private final PreloadStarter.Login login;
        private final Conduit shell;
        private final TarArchive source;
        private long sent;
        private long progressNs = node.loop().nowNs();

        Transfer(PreloadStarter.Login login, Conduit shell, TarArchive source) {
            this.login = login;
            this.shell = shell;
            this.source = source;
        }

        void next() {
            if (!login.isOpen()) {
                return;
            }
            if (node.loop().nowNs() - progressNs >= BETWEEN_SIGNS_OF_LIFE.toNanos()) {
                progressNs = node.loop().nowNs();
                login.madeProgress();
            }
            if (sent < source.length()) {
                long from = sent;
                worker.call(() -> source.read(from, CHUNK_BYTES), this::write, why -> fail(login, why));
            } else {
                node.log(Plm.FRAMEWORK).info("sent a copy of Muster to {}: {} bytes", login.target.host(), sent);
            }
        }

        private void write(byte[] chunk) {
            if (login.isOpen()) {
                sent += chunk.length;
                shell.write(Bytes.wrap(chunk));
                shell.whenWritten(this::next);
            }
        }
    }
}
