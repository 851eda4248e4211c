package dev.muster.hook.standby;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.odls.RankSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A rank, divided into what its standby starts with and the variables that the standby gets when it becomes the rank. */
final class StandbySpec {
    /**
     * The variables that are new in each launch. No other may differ, since nobody can see which of them a library's native code
     * has read. A standby has none of these, so it cannot take part in the launch that is running.
     */
    private static final Pattern OF_LAUNCH =
            Pattern.compile("MASTER_(ADDR|PORT)|TORCHELASTIC_(RESTART_COUNT|ERROR_FILE)"
                    + "|MUSTER_(EPOCH|JAVA_SOCKET|SAVE_DIR|RESTORE_DIR|SNAPSHOT)|JAX_COORDINATOR_.*"
                    + "|PMI_(PORT|ID)|PMIX_.*|OMPI_MCA_.*|OMPI_FILE_LOCATION|FI_OPX_UUID");

    private static final Pattern PYTHON = Pattern.compile("(.*/)?python[0-9.]*");
    private static final Pattern FLAG = Pattern.compile("-[bBEIOPqsu]+|-[WX].*");

    private final RankSpec rank;
    private final Environment lasting;
    private final Environment ofLaunch;

    StandbySpec(RankSpec rank) {
        this.rank = rank;
        lasting = rank.environment().copy().removeIf(OF_LAUNCH.asMatchPredicate());
        ofLaunch =
                rank.environment().copy().removeIf(OF_LAUNCH.asMatchPredicate().negate());
    }

    int rank() {
        return rank.rank();
    }

    Environment launchVariables() {
        return ofLaunch;
    }

    /** Returns the standby to start. It refuses a rank whose command is not a Python with a script or a module. */
    RankSpec standby(List<String> packages) {
        List<Bytes> command = new ArrayList<>(rank.command());
        command.addAll(scriptPosition(), StandbyScript.arguments(packages));
        Environment environment = lasting.copy()
                .set(StandbyScript.VARIABLE, StandbyScript.text(OF_LAUNCH))
                .set(StandbyScript.FOLDER_VARIABLE, rank.directory());
        return new RankSpec(
                rank(), command, environment, rank.directory(), rank.directoryRequired(), rank.input(), rank.cpus());
    }

    private int scriptPosition() {
        List<String> words = rank.command().stream().map(Bytes::toLatin1).toList();
        int at = 1;
        while (at < words.size() && FLAG.matcher(words.get(at)).matches()) {
            at += words.get(at).matches("-[WX]") ? 2 : 1;
        }
        boolean script = at < words.size() && !words.get(at).startsWith("-");
        boolean module = at + 1 < words.size() && words.get(at).equals("-m");
        if (!PYTHON.matcher(words.getFirst()).matches() || !(script || module)) {
            throw new Refusal(
                    "the command is neither 'python SCRIPT' nor 'python -m MODULE'",
                    "Start Python itself, with no wrapper, or drop hook_standby_packages.");
        }
        return at;
    }

    /** Says why a standby for this rank cannot become the other one. */
    Optional<String> differenceFrom(StandbySpec other) {
        RankSpec next = other.rank;
        if (rank() != next.rank() || !rank.cpus().equals(next.cpus())) {
            return Optional.of("the ranks are placed or bound differently");
        }
        if (!rank.command().equals(next.command())
                || !rank.directory().equals(next.directory())
                || rank.input() != next.input()) {
            return Optional.of("a rank's command, folder or input has changed");
        }
        return Stream.concat(lasting.names().stream(), other.lasting.names().stream())
                .filter(name -> !Objects.equals(lasting.bytes(name), other.lasting.bytes(name)))
                .findFirst()
                .map(name -> "the variable " + name + " has changed");
    }
}
