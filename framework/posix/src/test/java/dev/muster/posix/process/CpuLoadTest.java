package dev.muster.posix.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import org.junit.jupiter.api.Test;

class CpuLoadTest {
    private static final BitSet SECOND_CPU = BitSet.valueOf(new long[] {2});

    @Test
    void onlyTheAllowedCpusCountAndOnlySinceTheLastLook() {
        CpuLoad load = new CpuLoad();
        load.advanceTo(
                "cpu  900 0 0 0 0 0 0 0 0 0\ncpu0 0 0 0 0 0 0 0 0 0 0\ncpu1 900 0 0 0 0 0 0 0 0 0\n", SECOND_CPU);
        assertThat(load.advanceTo("""
                        cpu  1020 0 5 50 25 0 0 0 9 0
                        cpu0 100 0 0 0 0 0 0 0 0 0
                        cpu1 920 0 5 50 25 0 0 0 9 0
                        intr 1 2 3 4 5 6 7 8 9
                        """, SECOND_CPU)).isEqualTo(0.2);
    }

    @Test
    void cpusOfWhichNothingIsKnownAreBusy() {
        assertThat(new CpuLoad().advanceTo("", SECOND_CPU)).isEqualTo(1);
    }
}
