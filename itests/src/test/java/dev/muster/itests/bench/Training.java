package dev.muster.itests.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A tiny training run of two ranks on one host. Muster and torchrun get the same line, and use the same Python. */
record Training(Setup setup, Path script) {
    private static final String PEER = "torchrun";
    private static final String RESULT = "ok size=2 device=cpu threads=1 bias=\\S+";
    /** Gloo writes lines too. */
    private static final String OWN_LINES = "grep -oE '(running again after|ok size=).*'";

    List<Contest> contests() throws IOException {
        if (!Files.isExecutable(python().resolve(PEER))) {
            throw new IOException("there is no " + python().resolve(PEER) + ": run itests/tools/setup-peers");
        }
        return List.of(
                contest("`ddp.py` with 2 ranks", this::whole),
                contest("from a killed rank of `ddp.py` to training again", this::recovery));
    }

    private Path python() {
        return setup.peers().resolve("ml/bin");
    }

    private Contest contest(String title, Function<String, Trial> trial) {
        String muster = Launcher.MUSTER.program(setup) + " run --mca dialect torchrun";
        return new Contest(
                title,
                new Target.Ratio(0.7, PEER),
                7,
                Duration.ofSeconds(60),
                List.of(
                        new Contender(Launcher.MUSTER.title, whole(muster), trial.apply(muster)),
                        new Contender(PEER, whole(PEER), trial.apply(PEER))));
    }

    private Trial whole(String launcher) {
        return new Trial(command(launcher), OWN_LINES, out -> out.matches(RESULT), environment(), Optional.empty());
    }

    /** The script kills its last rank once, and after the restart says how long ago that was. */
    private Trial recovery(String launcher) {
        String mark = Trial.quote(setup.scratch().resolve("killed"));
        return new Trial(
                command(launcher + " --max-restarts 1"),
                OWN_LINES,
                out -> out.matches("running again after [0-9.]+ s\n" + RESULT),
                environment() + " FAIL_ONCE=" + mark + "; rm -f " + mark,
                Optional.of(out -> 1000 * Double.parseDouble(out.split(" ", -1)[3])));
    }

    private String environment() {
        return "export PATH=" + Trial.quote(python()) + ":$PATH CUDA_VISIBLE_DEVICES=";
    }

    private String command(String launcher) {
        return launcher + " --standalone --nproc-per-node 2 " + Trial.quote(script) + " gloo";
    }
}
