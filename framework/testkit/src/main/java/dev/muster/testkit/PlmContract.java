package dev.muster.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.plm.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every plm component must do. The daemons are shell scripts, which must come to run on this machine. One that is
 * given {@link Plm#BRIEFING_OPTION} treats that file as a real daemon does, and its script finds the briefing on standard
 * input all the same.
 */
public abstract class PlmContract extends EdgeContract {
    protected static final String BRIEFING = "the-secret-briefing";

    /** Takes the option out of the arguments, and feeds the file to standard input until its folder goes. */
    private static final String READ_BRIEFING_FILE = """
            briefing_file=
            for each_word; do
              shift
              case $each_word in OPTION*) briefing_file=${each_word#*=} ;; *) set -- "$@" "$each_word" ;; esac
            done
            if [ "$briefing_file" ]; then
              echo "$briefing_file" >"briefing-file$each_word"
              mkfifo "briefing-pipe$each_word"
              {
                cat "$briefing_file"
                [ -e keep-briefing ] || rm "$briefing_file"
                while [ -d "${briefing_file%/*}" ] && kill -0 $$; do sleep 0.02; done
              } >"briefing-pipe$each_word" 2>/dev/null &
              exec <"briefing-pipe$each_word"
            fi
            """.replace("OPTION", Plm.BRIEFING_OPTION);

    protected final Map<Integer, String> attempts = new HashMap<>();
    protected final Map<Integer, Conduit> greetings = new HashMap<>();
    protected final Map<Integer, String> endings = new HashMap<>();
    private final List<String> log = new ArrayList<>();
    private @Nullable Starter starter;

    @TempDir
    protected @Nullable Path folder;

    protected PlmContract() {}

    protected abstract Plm component();

    protected Target target(int index) {
        return new Target(index, "localhost", null);
    }

    /** Whether the starter learns what its daemons print and when they end. If not, the tests of that are skipped. */
    protected boolean hearsDaemons() {
        return true;
    }

    /** Starts daemons 1 to {@code count}. They run the script in the test's folder, with {@code $GREETING} set. */
    protected final Starter start(int count, String script, String... arguments) throws IOException {
        Path daemon = Files.writeString(
                file("daemon"),
                "cd \"${0%/*}\"; GREETING='" + Plm.GREETING.strip() + "'\n" + READ_BRIEFING_FILE + script);
        List<String> command = new ArrayList<>(List.of("/bin/sh", daemon.toString()));
        command.addAll(List.of(arguments));
        Starter opened = component().open(node(), command, new Recorder());
        starter = opened;
        opened.start(IntStream.rangeClosed(1, count).mapToObj(this::target).toList(), Bytes.utf8(BRIEFING + "\n"));
        assertThat(attempts).as("calls from inside start").isEmpty();
        assertThat(endings).as("calls from inside start").isEmpty();
        return opened;
    }

    protected final Path file(String name) {
        return requireNonNull(folder).resolve(name);
    }

    protected final String awaitFile(String name) throws IOException {
        runUntil(() -> file(name).toFile().length() > 0);
        return Files.readString(file(name));
    }

    /** Where a daemon that has begun its script was told to read its briefing, if not on standard input. */
    private Optional<Path> briefingFile(int index) throws IOException {
        Path note = file("briefing-file" + index);
        return Files.exists(note) ? Optional.of(Path.of(Files.readString(note).strip())) : Optional.empty();
    }

    @AfterEach
    protected final void closeStarter() {
        if (starter != null) {
            complete(starter::close);
            starter = null;
        }
    }

    @Test
    public void aDaemonGetsItsCommandUnchangedAndThenItsIndex() throws IOException {
        start(1, "printf '<%s>' \"$@\" >new; mv new arguments", "two words", "", "it's", "\"$HOME\" * ! \\ ; é");
        assertThat(awaitFile("arguments")).isEqualTo("<two words><><it's><\"$HOME\" * ! \\ ; é><1>");
    }

    @Test
    public void daemonsRunSideBySideAndAreBriefedOnStandardInputAlone() throws IOException {
        start(3, "env >variables$1; read -r line; echo \"$line\" >briefing$1; echo \"$GREETING\"; cat");
        for (int index = 1; index <= 3; index++) {
            assertThat(awaitFile("briefing" + index)).isEqualTo(BRIEFING + "\n");
            assertThat(awaitFile("variables" + index)).doesNotContain(BRIEFING);
            assertThat(attempts.get(index)).isNotBlank().doesNotContain(BRIEFING);
        }
        assertThat(endings).isEmpty();
    }

    @Test
    public void theBriefingIsInNoArgumentAndAnyFileOfItIsPrivateAndGoesAtTheEnd() throws IOException {
        Files.createFile(file("keep-briefing"));
        Starter opened = start(1, "cat /proc/$$/cmdline >new; mv new arguments; echo \"$GREETING\"; cat >/dev/null");
        assertThat(awaitFile("arguments")).doesNotContain(BRIEFING);
        Path briefing = briefingFile(1).orElse(null);
        if (briefing != null) {
            Path parent = requireNonNull(briefing.getParent());
            assertThat(opened.hasStreams()).as("streams without standard input").isFalse();
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(briefing)))
                    .endsWith("------");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(parent)))
                    .endsWith("------");
            closeStarter();
            assertThat(parent).doesNotExist();
        }
    }

    @Test
    public void aDaemonThatEndsIsReportedWithItsLastWords() throws IOException {
        assumeTrue(hearsDaemons());
        start(2, "if [ $1 = 2 ]; then echo 'no java here' >&2; exit 9; fi; echo \"$GREETING\"; cat");
        runUntil(() -> !endings.isEmpty());
        assertThat(endings).containsOnlyKeys(2);
        assertThat(endings.get(2)).contains("no java here");
    }

    @Test
    public void logLinesArePassedOn() throws IOException {
        assumeTrue(hearsDaemons());
        String line = Plm.LOG_PREFIX + "node1] hello";
        start(1, "echo \"$GREETING\"; echo chatter >&2; echo \"$1\" >&2; cat", line);
        runUntil(() -> !log.isEmpty());
        assertThat(log).containsExactly(line);
    }

    @Test
    public void closingEndsTheInputAndWaitsForTheDaemons() throws IOException {
        assumeTrue(hearsDaemons());
        start(1, "echo \"$GREETING\"; echo \"$1\" >&2; cat >/dev/null; echo done >farewell", Plm.LOG_PREFIX + "up]");
        runUntil(() -> !log.isEmpty());
        runFor(Duration.ofMillis(20));
        closeStarter();
        assertThat(file("farewell")).hasContent("done");
    }

    @Test
    public void closingDoesNotWaitForEver() throws IOException {
        start(1, "trap '' TERM HUP; echo \"$GREETING\"; echo $$ >pid; exec sleep 100");
        long pid = Long.parseLong(awaitFile("pid").strip());
        assertThat(isRunning(pid)).isTrue();
        closeStarter();
        if (briefingFile(1).isPresent()) {
            // Its launcher may have ended long ago, and then nothing can kill it.
            ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
        }
        runUntil(() -> !isRunning(pid));
    }

    @Test
    public void nothingMoreIsHeardOfAnAbandonedDaemon() throws IOException {
        assumeTrue(hearsDaemons());
        Starter opened = start(1, "echo 'still thinking' >&2; echo \"$1\" >&2; cat >/dev/null", Plm.LOG_PREFIX + "up]");
        runUntil(() -> !log.isEmpty());
        assertThat(opened.abandon(1)).contains("still thinking");
        closeStarter();
        assertThat(greetings).isEmpty();
        assertThat(endings).isEmpty();
    }

    private final class Recorder implements Starter.Listener {
        @Override
        public void attempting(int index, String command) {
            assertThat(attempts.put(index, command)).isNull();
        }

        @Override
        public void greeted(int index, Conduit stream) {
            assertThat(greetings.put(index, stream)).isNull();
        }

        @Override
        public void greetedWithoutStream(int index) {
            assertThat(requireNonNull(starter).hasStreams()).isFalse();
        }

        @Override
        public void logged(String line) {
            log.add(line);
        }

        @Override
        public void ended(int index, String how) {
            assertThat(endings.put(index, how)).isNull();
        }
    }
}
