package dev.muster.itests.dialect;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the real launcher and Muster did with one line. */
record Verdict(Peer peer, Line line, Answer real, Answer muster) {
    boolean agreed() {
        return real.ran() && muster.ran() && real.ranks().equals(muster.ranks());
    }

    /** The real launchers find some errors only when other hosts have started their ranks. */
    boolean bothRefused() {
        return real.status() != 0 && !real.broke() && muster.refusedAsMuster();
    }

    /** Returns the row that explains the first mismatch, if each mismatch has a row. */
    Optional<Difference> listedDifference() {
        if (agreed() || bothRefused() || !(muster.ran() || muster.refusedAsMuster())) {
            return Optional.empty();
        }
        List<Optional<Difference>> rows = mismatches()
                .map(mismatch -> Difference.ALL.stream()
                        .filter(row -> row.explains(mismatch))
                        .findFirst())
                .toList();
        return rows.contains(Optional.empty()) ? Optional.empty() : rows.getFirst();
    }

    boolean disagreed() {
        return !agreed() && !bothRefused() && listedDifference().isEmpty();
    }

    private boolean ranAsManyRanks() {
        return real.ran()
                && muster.ran()
                && real.ranks().size() == muster.ranks().size();
    }

    private Stream<Mismatch> mismatches() {
        if (!ranAsManyRanks()) {
            return Stream.of(new Mismatch(this, 0, Mismatch.OUTCOME));
        }
        return real.fieldsThatDiffer(muster).stream()
                .flatMap(field -> IntStream.range(0, real.ranks().size())
                        .mapToObj(rank -> new Mismatch(this, rank, field))
                        .filter(mismatch -> !mismatch.real(field).equals(mismatch.muster(field))));
    }

    @Override
    public String toString() {
        Set<String> fields = ranAsManyRanks() ? real.fieldsThatDiffer(muster) : Set.of();
        return "  line:   %s\n  real:   %s\n  Muster: %s"
                .formatted(line.script("mpiexec"), real.describe(fields), muster.describe(fields));
    }
}
