package dev.muster.runtime.restartfiles;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words of {@code --restart-args}, which replace a program's arguments when it goes on from a snapshot. */
public final class RestartArguments {
    /** Followed by a program's number, the list in a snapshot that has its words. */
    public static final String LIST = "restart-args-";

    private static final String ARGS = "{args}";
    private static final Pattern FIELD = Pattern.compile("\\{\\{|(?<!\\$)\\{([a-z]*)}");

    private RestartArguments() {}

    /** Returns, by program, the words that a job's description has. */
    public static Map<Integer, List<Bytes>> in(Map<String, List<Bytes>> description) {
        Map<Integer, List<Bytes>> words = new HashMap<>();
        description.forEach((name, list) -> {
            if (name.startsWith(LIST)) {
                words.put(Integer.valueOf(name.substring(LIST.length())), list);
            }
        });
        return words;
    }

    /** Refuses a field that could not be filled. {@code files} is whether the job has {@code --snapshot-files}. */
    public static void check(List<Bytes> words, boolean files) {
        for (Bytes word : words) {
            Matcher field = FIELD.matcher(word.toLatin1());
            while (field.find() && !word.toLatin1().equals(ARGS)) {
                if (field.group().equals("{file}") && !files) {
                    throw new Refusal(
                            "--restart-args has {file}, and --snapshot-files is not given",
                            "Give that too, or name what the rank saved as {dir}/NAME.");
                }
                if (!List.of("{{", "{file}", "{dir}", "{rank}").contains(field.group())) {
                    throw new Refusal(
                            "--restart-args cannot fill " + field.group() + " in '" + word + "'",
                            "It knows {file}, {dir}, {rank}, and {args} as a word by itself. Write {{ for a brace.");
                }
            }
        }
    }

    /** Returns the command for a rank whose files are in {@code folder}, with {@code newest} among them. */
    public static List<Bytes> fill(List<Bytes> command, List<Bytes> words, int rank, Path folder, String newest) {
        List<Bytes> filled = new ArrayList<>(command.subList(0, 1));
        for (Bytes word : words) {
            if (word.toLatin1().equals(ARGS)) {
                filled.addAll(command.subList(1, command.size()));
                continue;
            }
            filled.add(Bytes.latin1(FIELD.matcher(word.toLatin1()).replaceAll(field -> {
                String value = switch (field.group()) {
                    case "{file}" -> folder + "/" + newest;
                    case "{dir}" -> folder.toString();
                    case "{rank}" -> Integer.toString(rank);
                    default -> "{";
                };
                return Matcher.quoteReplacement(Bytes.utf8(value).toLatin1());
            })));
        }
        return filled;
    }
}
