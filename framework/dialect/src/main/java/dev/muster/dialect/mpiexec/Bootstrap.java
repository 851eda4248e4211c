package dev.muster.dialect.mpiexec;

import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The settings that say what starts the daemons: a launcher by name, its program, and that program's arguments. Each list has the
 * variables for one of them, of which the first that is set counts.
 */
public final class Bootstrap {
    private static final String MCA = "--mca";
    private static final String AGENT = "plm_ssh_agent";
    private static final String LAUNCHER = "-launcher";
    private static final String PROGRAM = "-launcher-exec";
    private static final String ARGUMENTS = "-bootstrap-exec-args";

    /** Slurm puts this among the arguments in every job, for other launchers' srun. Muster's needs none. */
    private static final String SET_BY_SLURM = "--external-launcher";

    private static final Set<String> SLURM = Set.of("slurm", "srun");
    private static final Set<String> OTHER_SCHEDULERS = Set.of("lsf", "blaunch", "sge", "qrsh", "pbs", "pbsdsh", "ll");

    /** The component for each of those launchers that Muster has. */
    private static final Map<String, String> COMPONENTS =
            Map.of("lsf", "lsf", "blaunch", "lsf", "sge", "sge", "qrsh", "sge", "pbs", "pbs", "pbsdsh", "pbs");

    private final List<String> launchers;
    private final List<String> programs;
    private final List<String> arguments;

    public Bootstrap(List<String> launchers, List<String> programs, List<String> arguments) {
        this.launchers = List.copyOf(launchers);
        this.programs = List.copyOf(programs);
        this.arguments = List.copyOf(arguments);
    }

    /** Returns the value of {@code plm} that keeps a job on this machine. Not every build has every scheduler's component. */
    public static String noLauncher(Request request) {
        Environment variables = request.environment();
        return "^ssh,slurm"
                + (variables.text("PBS_NODEFILE").isPresent() ? ",pbs" : "")
                + (variables.text("PE_HOSTFILE").isPresent() ? ",sge" : "")
                + (variables.text("LSB_MCPU_HOSTS").isPresent() ? ",lsf" : "");
    }

    /** Returns the rules of the three options, and of the variables. */
    public List<Rule> rules() {
        Rule.Action launcher = this::launcher;
        Rule.Action program = this::program;
        Rule.Action more = this::arguments;
        String ofProgram = "--mca plm_ssh_agent PROGRAM";
        String ofArguments = "--mca plm_ssh_args WORDS, or plm_slurm_args where srun starts the daemons";
        return List.of(
                Rule.option(LAUNCHER, "-bootstrap")
                        .takes("NAME")
                        .honoured(
                                "--mca plm ssh for ssh and rsh, and slurm, pbs, sge or lsf for those; fork keeps the job on this machine",
                                launcher),
                Rule.option(PROGRAM, "-bootstrap-exec").takes("PROGRAM").honoured(ofProgram, program),
                Rule.option(ARGUMENTS).takes("WORDS").honoured(ofArguments, more),
                Rule.variable(launchers.toArray(new String[0]))
                        .takes("NAME")
                        .honoured("As -launcher, but a scheduler's name leaves the choice to Muster.", launcher),
                Rule.variable(programs.toArray(new String[0])).takes("PROGRAM").honoured(ofProgram, program),
                Rule.variable(arguments.toArray(new String[0])).takes("WORDS").honoured(ofArguments, more));
    }

    private void launcher(Use use, Request request) {
        String name = use.text().toLowerCase(Locale.ROOT);
        // Schedulers and module files set the variables in jobs that run well as they are.
        boolean preset = !isOption(use) && (SLURM.contains(name) || OTHER_SCHEDULERS.contains(name));
        if (preset || givesWay(use, LAUNCHER, launchers, request)) {
            return;
        }
        switch (name) {
            case "ssh" -> request.add(MCA, "plm", "ssh");
            case "rsh" -> {
                request.add(MCA, "plm", "ssh");
                if (value(PROGRAM, programs, request).isEmpty()) {
                    request.add(MCA, AGENT, "rsh");
                }
            }
            case "fork" -> request.add(MCA, "plm", noLauncher(request));
            case "slurm", "srun", "lsf", "blaunch", "sge", "qrsh", "pbs", "pbsdsh" -> {
                request.add(MCA, "plm", COMPONENTS.getOrDefault(name, "slurm"));
                // What was typed before has been taken for ssh.
                for (Use earlier : request.uses(PROGRAM)) {
                    program(earlier, request);
                }
                for (Use earlier : request.uses(ARGUMENTS)) {
                    arguments(earlier, request);
                }
            }
            default ->
                throw new Refusal(
                        "Muster has no launcher '" + name + "'",
                        "Give ssh, rsh, slurm, pbs, sge, lsf or fork. A program that works as ssh does goes into --mca plm_ssh_agent.");
        }
    }

    private void program(Use use, Request request) {
        String launcher = launcherInForce(request);
        if (givesWay(use, PROGRAM, programs, request)
                || ("/" + use.text()).endsWith("/srun")
                || isLeftOut(use, launcher)) {
            return;
        }
        if (typedScheduler(request)) {
            if (!COMPONENTS.containsKey(use.text().substring(use.text().lastIndexOf('/') + 1))) {
                throw new Refusal(
                        "Muster runs the scheduler's own launcher, and no other program in its place",
                        "Put a program of that name first on the PATH, or choose the launcher ssh.");
            }
            request.explainNoEffect("Muster finds the scheduler's launcher by itself.");
            return;
        }
        if (SLURM.contains(launcher)) {
            throw new Refusal(
                    "Muster runs the srun on the PATH, and no other program in its place",
                    "Put a program of that name first on the PATH, or choose the launcher ssh.");
        }
        request.add(MCA, AGENT, use.text());
    }

    private void arguments(Use use, Request request) {
        String launcher = launcherInForce(request);
        String words = use.text().replace(SET_BY_SLURM, "").strip();
        if (!words.isEmpty() && !givesWay(use, ARGUMENTS, arguments, request) && !isLeftOut(use, launcher)) {
            if (typedScheduler(request)) {
                throw new Refusal(
                        "Muster passes no arguments to that scheduler's launcher",
                        "Leave them out, or choose the launcher ssh.");
            }
            request.add(MCA, SLURM.contains(launcher) ? "plm_slurm_args" : "plm_ssh_args", words);
        }
    }

    private static boolean typedScheduler(Request request) {
        return COMPONENTS.containsKey(request.parameter("plm").orElse(""));
    }

    /** Whether it is a variable for a scheduler's launcher, which Muster runs in its own way or not at all. */
    private static boolean isLeftOut(Use use, String launcher) {
        return !isOption(use) && OTHER_SCHEDULERS.contains(launcher);
    }

    private String launcherInForce(Request request) {
        String usual = request.environment().text("SLURM_JOB_ID").isPresent() ? "slurm" : "ssh";
        Optional<String> chosen = request.parameter("plm");
        return chosen.orElse(value(LAUNCHER, launchers, request).orElse(usual)).toLowerCase(Locale.ROOT);
    }

    private static Optional<String> value(String option, List<String> variables, Request request) {
        List<Use> typed = request.uses(option);
        if (!typed.isEmpty()) {
            return Optional.of(typed.getLast().text());
        }
        for (String variable : variables) {
            Optional<String> value = request.environment().text(variable);
            if (value.isPresent()) {
                return value;
            }
        }
        return Optional.empty();
    }

    /** Whether it is a variable, and the option or an earlier variable says something else. */
    private static boolean givesWay(Use use, String option, List<String> variables, Request request) {
        return !isOption(use)
                && !value(option, variables, request).orElse(use.text()).equals(use.text());
    }

    private static boolean isOption(Use use) {
        return use.name().startsWith("-");
    }
}
