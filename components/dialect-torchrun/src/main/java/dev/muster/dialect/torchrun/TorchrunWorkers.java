package dev.muster.dialect.torchrun;

import static dev.muster.dialect.torchrun.TorchrunOption.EVENT_LOG_HANDLER;
import static dev.muster.dialect.torchrun.TorchrunOption.MONITOR_INTERVAL;
import static dev.muster.dialect.torchrun.TorchrunOption.RDZV_ID;
import static dev.muster.dialect.torchrun.TorchrunOption.ROLE;
import static dev.muster.dialect.torchrun.TorchrunOption.SIGNALS_TO_HANDLE;
import static dev.muster.dialect.torchrun.TorchrunOption.STANDALONE;
import static dev.muster.dialect.torchrun.TorchrunOption.START_METHOD;

import dev.muster.core.Bytes;
import dev.muster.dialect.Patterns;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The workers' variables and signals, and how their end is judged. */
final class TorchrunWorkers {
    private static final String USUAL_SIGNALS = "SIGTERM,SIGINT,SIGHUP,SIGQUIT";

    private TorchrunWorkers() {}

    static List<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        rules.addAll(ROLE.honouredAs("--mca hook_torch_role NAME"));
        rules.addAll(RDZV_ID.honouredAs("--mca hook_torch_run_id ID"));
        rules.addAll(SIGNALS_TO_HANDLE.honouredAs("--forward-signals LIST"));
        rules.addAll(MONITOR_INTERVAL.accepted("Muster hears of a worker's exit at once."));
        rules.addAll(START_METHOD.accepted("Each worker is a new process."));
        rules.addAll(EVENT_LOG_HANDLER.honouredAs("nothing for null, and any other is refused"));
        rules.add(
                Rule.variable("TORCHELASTIC_ENABLE_FILE_TIMER")
                        .asSwitch()
                        .onlyInDialect()
                        .refused(
                                "Muster serves no timers of workers. Give init_process_group a timeout, or the job --timeout."));
        rules.add(Rule.variable("TORCHELASTIC_HEALTH_CHECK_PORT")
                .takes("PORT")
                .onlyInDialect()
                .accepted("PyTorch's own server for it does nothing."));
        return rules;
    }

    /** Returns the run's id as a pattern. torchrun makes one up for {@code --standalone}. */
    static Bytes runId(Request request) {
        return STANDALONE.isIn(request)
                ? Bytes.utf8("{id}")
                : Patterns.quote(
                        RDZV_ID.in(request).map(use -> use.values().getFirst()).orElse(Bytes.utf8("none")));
    }

    static Bytes role(Request request) {
        return ROLE.in(request).map(use -> use.values().getFirst()).orElse(Bytes.utf8("default"));
    }

    static void complete(Request request) {
        if (!START_METHOD.text(request, "spawn").matches("spawn|fork|forkserver")) {
            throw START_METHOD.badValue(request, "Give one of spawn, fork and forkserver.");
        }
        if (!MONITOR_INTERVAL.text(request, "0.1").strip().matches("([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?")) {
            throw MONITOR_INTERVAL.badValue(request, "Give a number of seconds.");
        }
        if (!EVENT_LOG_HANDLER.text(request, "null").equals("null")) {
            throw EVENT_LOG_HANDLER.badValue(
                    request, "Muster has no agent whose events it could log. --mca iof json reports the job's own.");
        }
        request.add("--env-for", "torch");
        if (ROLE.isIn(request)) {
            ROLE.source(request).add("--mca", "hook_torch_role", ROLE.text(request, ""));
        }
        if (!STANDALONE.isIn(request)) {
            RDZV_ID.source(request).add("--mca", "hook_torch_run_id", RDZV_ID.text(request, "none"));
        } else if (RDZV_ID.isIn(request)) {
            RDZV_ID.source(request).explainNoEffect("With --standalone, the run's id is the job's.");
        }
        request.add("--mca", "errmgr_base_rank_failure_status", "1");
        // Under Slurm, the site decides how long the workers have.
        if (request.environment().text("SLURM_JOB_ID").isEmpty()) {
            request.add("--grace", "30");
        }
        signals(request);
    }

    /** Muster ends the workers with SIGTERM and a time limit, as torchrun does for SIGTERM. SIGHUP and SIGQUIT end them too. */
    private static void signals(Request request) {
        String list = SIGNALS_TO_HANDLE.text(request, USUAL_SIGNALS);
        Set<String> forwarded = new LinkedHashSet<>();
        for (String entry : list.split(",", -1)) {
            if (!entry.strip().matches("SIG[A-Z0-9]+")) {
                throw SIGNALS_TO_HANDLE.badValue(request, "Give names such as SIGTERM,SIGINT,SIGUSR1.");
            }
            forwarded.add(entry.strip().substring("SIG".length()));
        }
        forwarded.removeAll(Set.of("TERM", "HUP", "QUIT"));
        Request source = SIGNALS_TO_HANDLE.source(request);
        source.add("-x", "TORCHELASTIC_SIGNALS_TO_HANDLE=" + list);
        if (!forwarded.isEmpty()) {
            source.add("--forward-signals", String.join(",", forwarded));
        }
    }
}
