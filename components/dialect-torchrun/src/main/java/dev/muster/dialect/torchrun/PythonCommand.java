package dev.muster.dialect.torchrun;

import static dev.muster.dialect.torchrun.TorchrunOption.MODULE;
import static dev.muster.dialect.torchrun.TorchrunOption.NO_PYTHON;
import static dev.muster.dialect.torchrun.TorchrunOption.RUN_PATH;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import dev.muster.dialect.LauncherFiles;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The command of each worker: the Python that the real torchrun would use, and the script. */
final class PythonCommand {
    private static final String PYTHON_EXEC = "PYTHON_EXEC";
    private static final String RUN_PATH_CODE =
            "import runpy, sys; del sys.argv[0]; runpy.run_path(sys.argv[0], run_name=\"__main__\")";
    private static final int SCRIPT_BYTES = 4096;

    /** A script's interpreter. Installers write the second form where its path is long or has spaces. */
    private static final Pattern INTERPRETER = Pattern.compile(
            "#!/bin/sh\n'''exec' (?:\"(/[^\"$`\n]+)\"|'(/[^'\n]+)'|(/[^\\s$`]+)) |#! ?(/\\S*/(?:python|pypy)[^/\\s]*)\\s");

    private PythonCommand() {}

    static List<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        rules.addAll(MODULE.honouredAs("Python runs the module"));
        rules.addAll(NO_PYTHON.honouredAs("the program itself"));
        rules.addAll(RUN_PATH.honouredAs("Python runs the script with runpy.run_path"));
        rules.add(Rule.variable(PYTHON_EXEC)
                .takes("PROGRAM")
                .onlyInDialect()
                .honouredLater("the Python that runs the script"));
        return rules;
    }

    static void complete(Request request) {
        List<Bytes> script = request.command();
        if (script.isEmpty()) {
            return;
        }
        List<Bytes> command = new ArrayList<>();
        if (RUN_PATH.isIn(request)) {
            command.addAll(List.of(ownPython(request), Bytes.utf8("-c"), Bytes.utf8(RUN_PATH_CODE)));
        } else if (!NO_PYTHON.isIn(request)) {
            List<Use> named = request.uses(PYTHON_EXEC);
            command.add(
                    named.isEmpty()
                            ? ownPython(request)
                            : named.getLast().values().getFirst());
            command.add(Bytes.utf8("-u"));
            if (MODULE.isIn(request)) {
                command.add(Bytes.utf8("-m"));
            }
        } else if (MODULE.isIn(request)) {
            throw new Refusal("--no-python is given beside --module", "Keep one of the two.");
        }
        command.addAll(script);
        request.setCommand(withLocalRank(command));
    }

    /** torchrun fills in <code>${local_rank}</code> in the arguments. A shell does that here, so only such a job has one. */
    private static List<Bytes> withLocalRank(List<Bytes> command) {
        StringBuilder line = new StringBuilder("exec");
        boolean found = false;
        for (Bytes word : command) {
            String[] parts = word.toLatin1().split("(?<!\\$)\\$(\\{local_rank}|local_rank\\b)", -1);
            found |= parts.length > 1;
            for (int i = 0; i < parts.length; i++) {
                line.append(i == 0 ? " " : "\"$MUSTER_LOCAL_RANK\"");
                line.append('\'').append(parts[i].replace("'", "'\\''")).append('\'');
            }
        }
        return found ? List.of(Bytes.utf8("sh"), Bytes.utf8("-c"), Bytes.latin1(line.toString())) : command;
    }

    /** Returns the Python of the first torchrun on the {@code PATH} that is not Muster's, and else the {@code PATH}'s own. */
    private static Bytes ownPython(Request request) {
        Bytes path = request.environment().bytes("PATH");
        for (String folder :
                FileNames.decode((path == null ? Bytes.EMPTY : path).toArray()).split(":", -1)) {
            String start = folder.isEmpty() ? "" : startOf(request, folder + "/torchrun");
            if (start.isEmpty() || start.contains("--mca dialect torchrun")) {
                continue;
            }
            Matcher named = INTERPRETER.matcher(start);
            for (int group = 1; group <= named.groupCount() && named.lookingAt(); group++) {
                if (named.group(group) != null) {
                    return Bytes.latin1(named.group(group));
                }
            }
            // The shims of pyenv and the scripts of a movable environment run the Python beside them.
            if (!start.startsWith("#!/usr/bin/env python")
                    && LauncherFiles.existing(request, folder + "/python").isPresent()) {
                return Bytes.wrap(FileNames.encode(folder + "/python"));
            }
            break;
        }
        return Bytes.utf8("python3");
    }

    /** Returns the first bytes of a file, one in each character, or nothing if it cannot be read. */
    private static String startOf(Request request, String name) {
        Optional<String> file = LauncherFiles.existing(request, name);
        if (file.isEmpty()) {
            return "";
        }
        try (InputStream in = Files.newInputStream(FileNames.path(file.get()))) {
            return new String(in.readNBytes(SCRIPT_BYTES), ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }
}
