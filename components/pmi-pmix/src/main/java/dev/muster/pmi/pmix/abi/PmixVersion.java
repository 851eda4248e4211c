package dev.muster.pmi.pmix.abi;

import java.util.Optional;

/** A version of libpmix. */
public record PmixVersion(int major, int minor, int patch) {
    /** The oldest that Muster can use as its server. */
    public static final PmixVersion OLDEST = new PmixVersion(3, 2, 0);

    public static final PmixVersion V4_0 = new PmixVersion(4, 0, 0);
    public static final PmixVersion V4_1 = new PmixVersion(4, 1, 0);
    public static final PmixVersion V4_2 = new PmixVersion(4, 2, 0);

    private static final int MAX_PART = 999;

    /** Reads the first version in a text such as "3.2.5a1" or "OpenPMIx 5.0.8 (...)". */
    public static Optional<PmixVersion> in(String text) {
        int[] parts = new int[3];
        int part = 0;
        boolean inNumber = false;
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next >= '0' && next <= '9') {
                parts[part] = Math.min(parts[part] * 10 + next - '0', MAX_PART);
                inNumber = true;
            } else if (inNumber && part == 2) {
                break;
            } else if (inNumber && next == '.') {
                part++;
                inNumber = false;
            } else {
                parts = new int[3];
                part = 0;
                inNumber = false;
            }
        }
        return inNumber && part == 2 ? Optional.of(new PmixVersion(parts[0], parts[1], parts[2])) : Optional.empty();
    }

    /** Returns the oldest server that reads a client's encoding, such as "v41". */
    public static PmixVersion toRead(String encoding) {
        if (encoding.equals("v4")) {
            return V4_0;
        }
        return encoding.length() > 1 && encoding.charAt(1) >= '4' ? V4_1 : OLDEST;
    }

    public boolean isBefore(PmixVersion other) {
        if (major != other.major) {
            return major < other.major;
        }
        return minor != other.minor ? minor < other.minor : patch < other.patch;
    }

    /** Returns a text such as "4.1". */
    public String series() {
        return major + "." + minor;
    }

    @Override
    public String toString() {
        return series() + "." + patch;
    }
}
