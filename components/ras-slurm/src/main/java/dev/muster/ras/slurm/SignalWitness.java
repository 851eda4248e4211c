package dev.muster.ras.slurm;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import dev.muster.services.Services;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * A shell that says which signals it gets. It has a session of its own, like a rank, so a signal that reaches it was sent to every
 * process of its step.
 */
final class SignalWitness {
    private static final String HEARD = "muster signal ";
    private static final String SCRIPT = """
            for number in 10 12 15; do trap "heard=1; echo HEARD$number >&2" $number; done
            echo HEARD0 >&2
            while heard=; read -r _ || [ "$heard" ]; do :; done
            """.replace("HEARD", HEARD);

    private final ChildProcess process;
    private Runnable whenEnded = () -> {};
    private boolean listening;
    private boolean closing;
    private boolean ended;

    /**
     * Starts it, or refuses.
     *
     * @param launcher the words before the shell
     * @param failed gets how it ended, if it never came to listen
     */
    SignalWitness(Node node, List<String> launcher, Environment variables, IntConsumer heard, Consumer<String> failed) {
        List<String> words = new ArrayList<>(launcher);
        words.addAll(List.of("/bin/sh", "-c", SCRIPT));
        process = Services.of(node)
                .processes()
                .start(Command.of(words).withEnvironment(variables).withMergedOutput());
        process.onErrorLine(line -> {
            switch (line) {
                case HEARD + 0 -> listening = true;
                case HEARD + 10, HEARD + 12, HEARD + 15 ->
                    heard.accept(Integer.parseInt(line.substring(HEARD.length())));
                default -> {
                    return false;
                }
            }
            return true;
        });
        process.onExit(exit -> {
            ended = true;
            process.stream().close();
            if (!listening && !closing) {
                failed.accept(words.getFirst() + " " + exit + process.lastLines());
            }
            whenEnded.run();
        });
    }

    /** One that has not come to listen may be waiting for its step, so nothing waits for it. */
    void close(Runnable closed) {
        closing = true;
        if (ended) {
            closed.run();
        } else if (listening) {
            whenEnded = closed;
            process.stream().closeOutput();
        } else {
            process.stream().closeOutput();
            process.terminate();
            closed.run();
        }
    }
}
