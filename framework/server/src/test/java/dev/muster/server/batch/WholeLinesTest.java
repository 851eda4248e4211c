package dev.muster.server.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import org.junit.jupiter.api.Test;

class WholeLinesTest {
    @Test
    void noLineHoldsTheBytesOfTwoJobs() {
        WholeLines lines = new WholeLines();
        String merged = "" + lines.add(1, Bytes.utf8("a1\na")) + lines.add(2, Bytes.utf8("b"))
                + lines.add(1, Bytes.utf8("2\na3")) + lines.finish(1) + lines.add(2, Bytes.utf8("1\nb2"))
                + lines.finish(2);
        assertThat(merged).isEqualTo("a1\na2\na3\nb1\nb2");
    }

    @Test
    void aLineWithoutEndIsNotHeldForEver() {
        WholeLines lines = new WholeLines();
        assertThat(lines.add(1, Bytes.wrap(new byte[WholeLines.MAX_HELD_BYTES])).length())
                .isZero();
        assertThat(lines.add(1, Bytes.utf8("x")).length()).isEqualTo(WholeLines.MAX_HELD_BYTES + 1);
        assertThat(lines.add(1, Bytes.utf8("y\n"))).hasToString("y\n");
    }
}
