package dev.muster.itests.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** A tiny training run of two ranks on one host. Muster and torchrun run the same script with the same Python. */
record Training(Setup setup, Path script) {
    private static final String PEER = "torchrun";
    private static final String RESTART = " --max-restarts 1";
    private static final String RESULT = "ok size=2 device=cpu threads=1 bias=\\S+";
    /** Gloo writes lines too. */
    private static final String OWN_LINES = "grep -oE '(running again after|ok size=).*'";

    List<Contest> contests() throws IOException {
        if (!Files.isExecutable(python().resolve(PEER))) {
            throw new IOException("there is no " + python().resolve(PEER) + ": run itests/tools/setup-peers");
        }
        String muster = Launcher.MUSTER.program(setup) + " run --mca dialect torchrun";
        String name = Launcher.MUSTER.title;
        String standbys = muster + " --mca hook_standby_packages torch";
        return List.of(
                contest(
                        "`ddp.py` with 2 ranks",
                        new Contender(name, whole(muster), whole(muster)),
                        new Contender(PEER, whole(PEER), whole(PEER)),
                        new Contender(name + " with standbys, never used", whole(muster), whole(standbys + RESTART))),
                contest(
                        "from a killed rank of `ddp.py` to training again",
                        new Contender(name + " with standbys", whole(muster), recovery(standbys)),
                        new Contender(PEER, whole(PEER), recovery(PEER)),
                        new Contender(name + " without standbys", whole(muster), recovery(muster))));
    }

    private Path python() {
        return setup.peers().resolve("ml/bin");
    }

    /** A run with one restart does less than twice the work of a warm-up, so one that takes three times as long has hung. */
    private static Contest contest(String title, Contender... contenders) {
        return new Contest(
                title, new Target.Ratio(0.7, PEER), 7, Duration.ofSeconds(60), OptionalInt.of(3), List.of(contenders));
    }

    private Trial whole(String launcher) {
        return new Trial(command(launcher), OWN_LINES, out -> out.matches(RESULT), environment(), Optional.empty());
    }

    /** The script kills its last rank once, and after the restart says how long ago that was. */
    private Trial recovery(String launcher) {
        String mark = Trial.quote(setup.scratch().resolve("killed"));
        return new Trial(
                command(launcher + RESTART),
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
