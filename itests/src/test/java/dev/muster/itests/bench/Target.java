package dev.muster.itests.bench;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What Muster is to reach in a contest. */
sealed interface Target {
    String text();

    /** The contender that Muster is held against. */
    Optional<Contender> peerAmong(List<Contender> others);

    /** Takes the peer's median, which is not a number if there is none. */
    boolean isMet(Contender muster, double peerMs);

    record Ratio(double most, String peer) implements Target {
        @Override
        public String text() {
            return "at most " + most + " x " + peer;
        }

        @Override
        public Optional<Contender> peerAmong(List<Contender> others) {
            return others.stream().filter(other -> other.name.equals(peer)).findFirst();
        }

        @Override
        public boolean isMet(Contender muster, double peerMs) {
            return muster.medianMs() <= most * peerMs;
        }
    }

    record Fastest() implements Target {
        @Override
        public String text() {
            return "below the fastest peer";
        }

        @Override
        public Optional<Contender> peerAmong(List<Contender> others) {
            return others.stream()
                    .filter(other -> other.good() > 0)
                    .min(Comparator.comparingDouble(Contender::medianMs));
        }

        @Override
        public boolean isMet(Contender muster, double peerMs) {
            return muster.medianMs() < peerMs;
        }
    }

    record Within(int seconds, int mb) implements Target {
        @Override
        public String text() {
            return "at most " + seconds + " s and " + mb + " MB";
        }

        @Override
        public Optional<Contender> peerAmong(List<Contender> others) {
            return Optional.empty();
        }

        @Override
        public boolean isMet(Contender muster, double peerMs) {
            return muster.medianMs() <= seconds * 1000.0 && muster.peakMb() <= mb;
        }
    }

    record Both(Ratio ratio, Within limits) implements Target {
        @Override
        public String text() {
            return ratio.text() + "; " + limits.text();
        }

        @Override
        public Optional<Contender> peerAmong(List<Contender> others) {
            return ratio.peerAmong(others);
        }

        @Override
        public boolean isMet(Contender muster, double peerMs) {
            return ratio.isMet(muster, peerMs) && limits.isMet(muster, peerMs);
        }
    }
}
