package dev.muster.cli.dialect;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.TextFile;
import dev.muster.dialect.Request;
import dev.muster.dialect.ShellWords;
import java.util.List;

/** The file of {@code --app}: on each line, one program with its options. */
final class AppFile {
    private static final String OPTION = "--app";

    private AppFile() {}

    /** Puts the file's programs in the place of the option, if it is given. */
    static void read(Request request) {
        List<String> names = request.values(OPTION).stream().distinct().toList();
        if (names.isEmpty()) {
            return;
        }
        if (names.size() > 1) {
            throw new Refusal(
                    "--app is given as both '" + names.get(0) + "' and '" + names.get(1) + "'", "Keep one of the two.");
        }
        if (request.programCount() > 1 || !request.command().isEmpty()) {
            throw new Refusal("--app is given beside a program", "Name every program in the file, or drop --app.");
        }
        request.remove(OPTION);
        String file = request.fileToRead("app file", names.getFirst());
        for (TextFile.Line line : TextFile.readLatin1("app file", file)) {
            List<Bytes> words = ShellWords.split(line);
            if (!words.isEmpty()) {
                request.onBehalfOf(line).readProgram(words);
            }
            if (request.has(OPTION)) {
                throw line.refusal("an app file cannot name another", "Copy its lines into this one.");
            }
        }
        if (request.programCount() == 1) {
            throw new Refusal(
                    "the app file " + file + " names no program",
                    "Write lines such as '-n 2 --host a ./prog \"an argument\"'.");
        }
    }
}
