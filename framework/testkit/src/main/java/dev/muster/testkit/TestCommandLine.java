package dev.muster.testkit;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.ShellWords;
import dev.muster.dialect.Watches;
import dev.muster.dialect.shared.Dialects;
import dev.muster.dialect.shared.MusterOptions;
import dev.muster.dialect.shared.Translator;
import dev.muster.dialect.shared.Vocabulary;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Translates command lines by one dialect's rules, with Muster's own translator. Of Muster's options it reads only {@code --mca},
 * and it does not check those that a rule adds: {@code muster map --explain} does.
 */
public final class TestCommandLine {
    private final Vocabulary vocabulary;
    private final Environment environment;
    private final @Nullable Vocabulary chosen;

    /** The dialect is chosen, and no variable is set. */
    public TestCommandLine(Dialect dialect) {
        vocabulary = new Vocabulary("under-test", dialect);
        environment = new Environment();
        chosen = vocabulary;
    }

    private TestCommandLine(Vocabulary vocabulary, Environment environment, @Nullable Vocabulary chosen) {
        this.vocabulary = vocabulary;
        this.environment = environment;
        this.chosen = chosen;
    }

    /** Returns a copy whose caller has this variable too. */
    public TestCommandLine withVariable(String name, String value) {
        Environment more = environment.copy();
        more.set(name, value);
        return new TestCommandLine(vocabulary, more, chosen);
    }

    /** Returns a copy in which the dialect is installed, and none is chosen. */
    public TestCommandLine unchosen() {
        return new TestCommandLine(vocabulary, environment, null);
    }

    /** Splits the line as a shell would, and returns the arguments of the {@code muster run} that it stands for, or refuses. */
    public String translate(String line) {
        Translator translator = new Translator(new OnlyMca(), new OneDialect(vocabulary), chosen, environment);
        translator.readLine(ShellWords.split(Bytes.utf8(line).toLatin1()));
        translator.readEnvironment(true);
        return ShellWords.join(translator.finish().arguments());
    }

    static List<String> watchedBy(Dialect dialect) {
        Watches watches = dialect.getClass().getAnnotation(Watches.class);
        return watches == null ? List.of() : Arrays.asList(watches.prefixes());
    }

    private record OneDialect(Vocabulary vocabulary) implements Dialects {
        @Override
        public List<Vocabulary> all() {
            return List.of(vocabulary);
        }

        @Override
        public List<Vocabulary> watching(String variable) {
            return watchedBy(vocabulary.dialect()).stream().anyMatch(variable::startsWith) ? all() : List.of();
        }
    }

    private static final class OnlyMca implements MusterOptions {
        @Override
        public Optional<Typed> read(List<Bytes> words) {
            return words.size() >= 3 && words.getFirst().toString().equals("--mca")
                    ? Optional.of(new Typed("--mca", words.subList(1, 3), 3))
                    : Optional.empty();
        }

        @Override
        public String usualName(String name) {
            return name;
        }

        @Override
        public String kind(String name, List<Bytes> values) {
            List<Bytes> variable = passedVariable(name, values);
            if (!variable.isEmpty()) {
                return "variable " + variable.getFirst();
            }
            return name.equals("--mca") ? "parameter " + values.getFirst() : name;
        }

        @Override
        public boolean belongsToProgram(String name) {
            return Set.of("-n", "--host", "--hostfile", "--wdir", "--env").contains(name);
        }

        @Override
        public void check(String name, List<Bytes> values) {}

        @Override
        public List<Bytes> passedVariable(String name, List<Bytes> values) {
            if (!name.equals("-x")) {
                return name.equals("--genv") || name.equals("--env") ? values : List.of();
            }
            Bytes value = values.getFirst();
            int equals = value.indexOf('=', 0);
            return equals < 0 ? values : List.of(value.slice(0, equals), value.slice(equals + 1));
        }

        @Override
        public boolean isParameter(String name) {
            return true;
        }

        @Override
        public Refusal unknown(String argument) {
            return new Refusal("there is no option '" + argument + "'", "Give the dialect a rule for it.");
        }

        @Override
        public String fileToRead(String kind, String name) {
            return name;
        }
    }
}
