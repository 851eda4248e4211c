package dev.muster.itests.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Types the commands of a guide into one shell of itests/tools/testlogin, and compares what they print with the page. */
final class GuideRun {
    /** This is for a broken guide or product, and measures nothing. */
    private static final int PATIENCE_SECONDS = 400;

    private static final String END = "end of the step, status ";

    /** {@code await COMMAND} lets a page wait for what a reader would wait for. */
    private static final String PROLOGUE = """
            exec 2>&1
            await() { for _ in {1..1200}; do eval "$*" &>/dev/null && return; sleep 0.1; done; eval "$*"; }
            step_status=0
            """;

    private GuideRun() {}

    /** Takes the root of the source tree, an installation, and the pages. */
    static void main(String[] arguments) throws IOException, InterruptedException {
        int failed = 0;
        for (String page : List.of(arguments).subList(2, arguments.length)) {
            long startNs = System.nanoTime();
            List<String> differences = differences(Path.of(arguments[0]), Path.of(arguments[1]), Path.of(page));
            differences.forEach(System.out::println);
            long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNs);
            System.out.printf("%s: %d differences, in %d s%n", page, differences.size(), seconds);
            failed += differences.size();
        }
        System.exit(failed == 0 ? 0 : 1);
    }

    static List<String> differences(Path root, Path installation, Path page) throws IOException, InterruptedException {
        Guide guide = new Guide(Files.readString(page));
        List<String> command = new ArrayList<>(List.of("env", "--default-signal", root + "/itests/tools/testlogin"));
        command.addAll(List.of("--muster", installation.toString()));
        if (guide.needsSlurm()) {
            command.add("--slurm");
        }
        Process login = new ProcessBuilder(command).redirectErrorStream(true).start();
        CompletableFuture<Process> exit = login.onExit().orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS);
        var _ = exit.exceptionally(_ -> endShell(login));
        List<String> differences = new ArrayList<>();
        // It ignores a login that has ended, whose last words the next answer then holds.
        try (Writer keys = new PrintWriter(login.outputWriter(UTF_8))) {
            keys.write(PROLOGUE);
            for (Step step : guide.steps()) {
                Answer answer = type(step.command(), keys, login.inputReader(UTF_8));
                if (!step.accepts(answer.status(), answer.printed())) {
                    differences.add("%s:%d: $ %s\n%s[status %d]"
                            .formatted(page, step.line(), step.command(), answer.printed(), answer.status()));
                }
                if (answer.status() == Answer.SHELL_ENDED) {
                    break;
                }
            }
        }
        login.waitFor();
        return differences;
    }

    /** The script around the shell then takes the cluster down. */
    private static Process endShell(Process login) {
        login.children().flatMap(ProcessHandle::children).forEach(ProcessHandle::destroyForcibly);
        return login;
    }

    private record Answer(int status, String printed) {
        static final int SHELL_ENDED = -1;
    }

    private static Answer type(String command, Writer keys, BufferedReader screen) throws IOException {
        // The command sees the status of the one before it, and cannot read the ones after it.
        String quoted = "'" + command.replace("'", "'\\''") + "'";
        keys.write("(exit $step_status); eval %s </dev/null; step_status=$?; printf '\\n%s%%d\\n' $step_status\n"
                .formatted(quoted, END));
        keys.flush();
        StringBuilder printed = new StringBuilder();
        for (String line = screen.readLine(); line != null; line = screen.readLine()) {
            if (line.startsWith(END)) {
                return new Answer(Integer.parseInt(line.substring(END.length())), printed.toString());
            }
            printed.append(line).append('\n');
        }
        return new Answer(Answer.SHELL_ENDED, printed.toString());
    }
}
