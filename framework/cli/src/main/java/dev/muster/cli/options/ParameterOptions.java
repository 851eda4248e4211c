package dev.muster.cli.options;

import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.mca.Setting;
import dev.muster.mca.SettingSources;
import dev.muster.runtime.Frameworks;
import dev.muster.server.job.Caller;
import dev.muster.server.node.Configuration;
import dev.muster.server.node.Invocation;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The options that set parameters. */
public final class ParameterOptions {
    public static final String PREFIX = "prefix";
    public static final String PRELOAD = "preload-muster";
    static final String ENV_FOR = "env-for";

    private ParameterOptions() {}

    public static List<Option> all() {
        return List.of(
                Syntax.option("mca", "NAME VALUE", "Set a parameter, or choose components; see 'muster info'."),
                Syntax.option("gmca", "NAME VALUE", null),
                Syntax.option("tune", "FILE", "Read parameters from a file of 'name = value' lines."));
    }

    /** The options that say where the other hosts have Muster. Each stands for a parameter. */
    public static List<Option> ofDaemons() {
        return List.of(
                Syntax.option(PREFIX, "FOLDER", "Where Muster is on the other hosts. Default: at the same path."),
                Syntax.option(PRELOAD, "", "Send Muster and a Java runtime to the hosts that lack them."));
    }

    /** Returns the configuration of a command that was typed in this process. */
    public static Configuration load(Invocation invocation, List<CommandLine> lines) {
        return Configuration.load(invocation, given(lines, Caller.SELF, invocation.environment()));
    }

    /** Returns the settings of the options, the files that they name and the caller's variables, the weakest first. */
    public static List<Setting> given(List<CommandLine> lines, Caller caller, Environment environment) {
        List<String> tuneFiles = new ArrayList<>();
        for (Option use : Syntax.uses(lines, "tune")) {
            tuneFiles.add(use.getValue());
        }
        return given(tuned(tuneFiles, caller), environment, lines);
    }

    /** The same when the files have been read. */
    public static List<Setting> given(List<Setting> tuned, Environment environment, List<CommandLine> lines) {
        List<Setting> given = new ArrayList<>(tuned);
        given.addAll(SettingSources.given(environment, List.of(), typed(lines)));
        return given;
    }

    /** Reads the files of {@code --tune}. */
    public static List<Setting> tuned(List<String> files, Caller caller) {
        List<String> paths = new ArrayList<>();
        for (String file : files) {
            paths.add(caller.fileToRead("parameter file", file));
        }
        return SettingSources.given(new Environment(), paths, List.of());
    }

    private static List<Setting> typed(List<CommandLine> lines) {
        List<Setting> typed = new ArrayList<>();
        if (Syntax.has(lines, "pmi-port")) {
            typed.add(new Setting(Frameworks.PMI_PORT.name(), "true", Setting.COMMAND_LINE, false));
        }
        List<String> libraries = new ArrayList<>();
        for (Option use : Syntax.uses(lines, ENV_FOR)) {
            if (use.getValue().replace(',', ' ').isBlank()) {
                throw new Refusal("--env-for names no library", "Give it torch or jax.");
            }
            libraries.add(use.getValue());
        }
        if (!libraries.isEmpty()) {
            typed.add(new Setting(Frameworks.ENV_FOR.name(), String.join(",", libraries), "--" + ENV_FOR, false));
        }
        if (Syntax.has(lines, PRELOAD)) {
            typed.add(new Setting(Frameworks.PRELOAD.name(), "true", "--" + PRELOAD, false));
        }
        for (Option use : Syntax.uses(lines, PREFIX)) {
            typed.add(new Setting(Frameworks.PREFIX.name(), use.getValue(), "--" + PREFIX, false));
        }
        for (Option use : Syntax.uses(lines, "mca", "gmca")) {
            typed.add(new Setting(use.getValue(0), use.getValue(1), Setting.COMMAND_LINE, false));
        }
        return typed;
    }

    /** Refuses a --prefix that was meant for Open MPI's launcher. Call it once the line's dialect has taken its own. */
    static void checkPrefix(List<CommandLine> lines) {
        String folder = Syntax.single(lines, PREFIX).orElse(null);
        if (folder != null && new File(folder, "bin/ompi_info").exists() && !new File(folder, "bin/muster").exists()) {
            throw new Refusal(
                    "--prefix names Muster's folder on the other hosts, and " + folder + " has Open MPI",
                    "To put that on the ranks' paths, use --app-prefix, or --mca dialect ompi.");
        }
    }
}
