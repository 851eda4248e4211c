package dev.muster.iof;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Refusal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Text with fields in braces that are filled in for each rank, such as <code>logs/{host}.{rank}</code>. All else stays as it is. */
public final class RankPattern {
    /** What a pattern is for. Each purpose has the fields of those before it too. */
    public enum Purpose {
        VARIABLE,
        FILE,
        TAG
    }

    private enum Field {
        RANK(Purpose.VARIABLE),
        PADDED_RANK(Purpose.VARIABLE),
        SIZE(Purpose.VARIABLE),
        LOCAL_RANK(Purpose.VARIABLE),
        LOCAL_SIZE(Purpose.VARIABLE),
        HOST(Purpose.VARIABLE),
        NODE(Purpose.VARIABLE),
        NODES(Purpose.VARIABLE),
        PROGRAM(Purpose.VARIABLE),
        PROGRAMS(Purpose.VARIABLE),
        PROGRAM_SIZES(Purpose.VARIABLE),
        UNIVERSE(Purpose.VARIABLE),
        ID(Purpose.VARIABLE),
        EPOCH(Purpose.VARIABLE),
        JOB(Purpose.FILE),
        SPAWN(Purpose.FILE),
        STREAM(Purpose.FILE),
        SECONDS(Purpose.TAG),
        TIME(Purpose.TAG);

        final Purpose purpose;

        Field(Purpose purpose) {
            this.purpose = purpose;
        }

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A field and the text before it, which has one character per byte. */
    private record Part(
            String before, Field field, @Nullable DateTimeFormatter clock) {}

    private final Bytes text;
    private final List<Part> parts = new ArrayList<>();
    private final String last;
    private final Instant start = Instant.now();

    private RankPattern(Bytes text, Purpose purpose) {
        this.text = text;
        String rest = text.toLatin1();
        StringBuilder literal = new StringBuilder();
        for (int open = rest.indexOf('{'); open >= 0; open = rest.indexOf('{')) {
            literal.append(rest, 0, open);
            int close = rest.startsWith("{{", open) ? open + 1 : rest.indexOf('}', open);
            if (close < 0) {
                throw new Refusal("a { is not closed in '" + text + "'", "Close it, or write {{ for the brace itself.");
            } else if (rest.charAt(close) == '{') {
                literal.append('{');
            } else {
                parts.add(part(literal.toString(), rest.substring(open + 1, close), purpose));
                literal.setLength(0);
            }
            rest = rest.substring(close + 1);
        }
        last = literal.append(rest).toString();
    }

    /** Reads a pattern, or refuses. */
    public static RankPattern parse(Bytes text, Purpose purpose) {
        return new RankPattern(text, purpose);
    }

    /** Returns the pattern that stands for just this text. */
    public static Bytes quote(Bytes text) {
        return Bytes.latin1(text.toLatin1().replace("{", "{{"));
    }

    private Part part(String before, String name, Purpose purpose) {
        List<String> known = new ArrayList<>();
        for (Field field : Field.values()) {
            if (field.purpose.compareTo(purpose) > 0) {
                continue;
            }
            if (field == Field.TIME && (name + ":").startsWith("time:")) {
                return new Part(before, field, clock(name));
            } else if (field.word().equals(name)) {
                return new Part(before, field, null);
            }
            known.add(field.word());
        }
        throw new Refusal(
                "'" + text + "' cannot have the field {" + Bytes.latin1(name) + "}",
                (name.equals("line") ? "Only a job of --batch or --each has a line. " : "") + "Its fields are "
                        + String.join(", ", known) + ". Write {{ for a brace itself.");
    }

    private static DateTimeFormatter clock(String field) {
        String format = field.equals("time")
                ? LineLabels.TIME_FORMAT
                : Bytes.latin1(field.substring("time:".length())).toString();
        try {
            DateTimeFormatter clock =
                    DateTimeFormatter.ofPattern(format, Locale.US).withZone(ZoneId.systemDefault());
            // A field that is wider than its padding fails only when it is written.
            clock.formatTo(Instant.now(), new StringBuilder());
            return clock;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new Refusal(
                    "'" + format + "' is no format of a time: " + e.getMessage(),
                    "Write one such as {time:HH:mm:ss.SSS}.");
        }
    }

    /** Whether the jobs that one spawns get other values than it does. */
    public boolean tellsJobsApart() {
        for (Part part : parts) {
            if (part.field == Field.JOB || part.field == Field.SPAWN) {
                return true;
            }
        }
        return false;
    }

    boolean tellsEpochsApart() {
        for (Part part : parts) {
            if (part.field == Field.EPOCH) {
                return true;
            }
        }
        return false;
    }

    /** Returns the value of a variable in the first epoch. {@code job} is the value of {@code MUSTER_JOB}. */
    public Bytes fill(String job, Namespace namespace, int rank) {
        return fill(job, namespace, rank, 0);
    }

    /** The same in any epoch. */
    public Bytes fill(String job, Namespace namespace, int rank, int epoch) {
        return fill(job, 1, epoch, namespace, new Output(rank, Output.Channel.STDOUT, Bytes.EMPTY, start));
    }

    /** Returns the name of a file. */
    public Bytes fill(OutputRequest request, int rank, Output.Channel channel) {
        return fill(request, new Output(rank, channel, Bytes.EMPTY, start));
    }

    /** Returns the tag of some output. */
    public Bytes fill(OutputRequest request, Output output) {
        return fill(request.job(), request.number(), request.epoch(), request.namespace(), output);
    }

    private Bytes fill(String job, int number, int epoch, Namespace namespace, Output output) {
        StringBuilder filled = new StringBuilder();
        int rank = output.rank();
        for (Part part : parts) {
            Object value = switch (part.field) {
                case RANK -> rank;
                case PADDED_RANK -> "0".repeat(digits(namespace.size()) - digits(rank)) + rank;
                case SIZE -> namespace.size();
                case LOCAL_RANK -> localRank(namespace, rank);
                case LOCAL_SIZE -> neighbours(namespace, rank).length;
                case HOST -> namespace.hostOf(rank);
                case NODE -> namespace.map().nodeOf(rank);
                case NODES -> namespace.nodes().size();
                case PROGRAM -> namespace.programOf(rank);
                case PROGRAMS -> namespace.programSizes().size();
                case PROGRAM_SIZES -> namespace.programSizes().toString().replaceAll("[\\[\\],]", "");
                case UNIVERSE -> namespace.universeSize();
                case ID -> job;
                case EPOCH -> epoch;
                case JOB -> number;
                case SPAWN -> number - 1;
                case STREAM -> output.channel() == Output.Channel.STDOUT ? "stdout" : "stderr";
                case SECONDS -> Duration.between(start, output.time()).toSeconds();
                case TIME -> requireNonNull(part.clock).format(output.time());
            };
            filled.append(part.before).append(Bytes.utf8(value.toString()).toLatin1());
        }
        return Bytes.latin1(filled.append(last).toString());
    }

    private static int digits(int number) {
        return Integer.toString(number).length();
    }

    static int localRank(Namespace namespace, int rank) {
        return Arrays.binarySearch(neighbours(namespace, rank), rank);
    }

    private static int[] neighbours(Namespace namespace, int rank) {
        return namespace.map().ranksOn(namespace.map().nodeOf(rank));
    }

    /** Returns the pattern as it was written. */
    public Bytes text() {
        return text;
    }
}
