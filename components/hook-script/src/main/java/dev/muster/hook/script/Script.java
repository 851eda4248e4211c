package dev.muster.hook.script;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.hook.HookPrograms;
import dev.muster.hook.HookedJob;
import dev.muster.hook.JobOutcome;
import dev.muster.services.Command;
import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;

/** The program that one parameter names, for one job in one place. */
final class Script {
    /** Linux starts no program that has a variable of 128 KiB. */
    private static final int LONGEST_VALUE = 120_000;

    private final Node node;
    private final HookedJob job;
    private final Parameter<String> parameter;
    private String path;
    private boolean missing;

    private Script(Node node, HookedJob job, Parameter<String> parameter) {
        this.node = node;
        this.job = job;
        this.parameter = parameter;
        path = node.get(parameter);
    }

    /** Returns nothing if the parameter is not set. */
    static Optional<Script> of(Node node, HookedJob job, Parameter<String> parameter) {
        return node.get(parameter).isEmpty() ? Optional.empty() : Optional.of(new Script(node, job, parameter));
    }

    /** Refuses a missing program. Only an absolute path can be checked without a job. */
    static void examine(Node node, Parameter<String> parameter) {
        String name = node.get(parameter);
        if (name.startsWith("/")
                && HookPrograms.find(name, new Environment(), Bytes.EMPTY).isEmpty()) {
            throw notFound(parameter, name);
        }
    }

    private static Refusal notFound(Parameter<String> parameter, String name) {
        return new Refusal(
                parameter.name() + " names '" + name + "', and this host has no such program that can be executed",
                "Give the path of one program, without arguments, that each host has and may execute (chmod +x).");
    }

    /** Looks for the program, or refuses. */
    void find() {
        Optional<String> found =
                HookPrograms.find(path, job.environment(), job.directory()).map(Object::toString);
        missing = found.isEmpty();
        path = found.orElseThrow(() -> notFound(parameter, path));
    }

    String path() {
        return path;
    }

    void runBefore() throws InterruptedException {
        find();
        run(variables());
    }

    void runAfter(JobOutcome outcome) throws InterruptedException {
        // A missing one has refused the job already.
        if (!missing) {
            find();
            run(variablesAfter(outcome));
        }
    }

    /** It is made before the program can be looked for, so a shell does that. */
    Command commandIfKilled() {
        String search = "found=$(command -v \"$0\") || found=./$0; exec \"$found\"";
        return command(List.of("/bin/sh", "-c", search, path), variablesAfter(JobOutcome.LOST));
    }

    private Environment variablesAfter(JobOutcome outcome) {
        return variables()
                .set("MUSTER_JOB_STATUS", outcome.status())
                .set("MUSTER_JOB_OUTCOME", outcome.kind().name().toLowerCase(Locale.ROOT));
    }

    private Command command(List<String> words, Environment variables) {
        return Command.of(words).withEnvironment(variables).withDirectory(job.directory());
    }

    private void run(Environment variables) throws InterruptedException {
        Command command = command(List.of(path), variables);
        File folder = new File(job.directory().toString());
        boolean hasFolder = folder.isDirectory() && folder.canExecute();
        HookPrograms.run(
                node,
                hasFolder ? command : command.withDirectory(Bytes.utf8("/")),
                "See to that, or tell whoever has set " + parameter.name() + ".");
    }

    private Environment variables() {
        StringJoiner ranks = new StringJoiner(",");
        for (int rank : job.ranksHere().toArray()) {
            ranks.add(Integer.toString(rank));
        }
        String hosts = String.join(",", job.hosts());
        return job.environment()
                .set("MUSTER_HOOK", parameter.name().substring("hook_script_".length()))
                .set("MUSTER_JOB", job.id())
                .set("MUSTER_JOB_USER", job.user())
                .set("MUSTER_JOB_HOSTS", hosts.length() > LONGEST_VALUE ? "" : hosts)
                .set("MUSTER_JOB_DIR", job.directory())
                .set("MUSTER_JOB_PROGRAM", job.commands().getFirst().getFirst())
                .set("MUSTER_SIZE", job.size())
                .set("MUSTER_LOCAL_HOST", job.host())
                .set("MUSTER_LOCAL_RANKS", ranks.toString())
                .set("MUSTER_LOCAL_SIZE", job.ranksHere().size());
    }
}
