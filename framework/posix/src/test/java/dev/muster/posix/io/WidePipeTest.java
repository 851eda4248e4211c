package dev.muster.posix.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.posix.Descriptors;
import dev.muster.posix.Libc;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WidePipeTest {
    private static final int F_GETPIPE_SZ = 1032;

    private final Descriptors.Pair pipe = Descriptors.pipeFromChild();
    private final int usual = size(pipe);

    private static int size(Descriptors.Pair pipe) {
        return Libc.FCNTL.require(pipe.ours(), F_GETPIPE_SZ);
    }

    @Test
    void aQuietPipeStaysAsItIs() {
        new WidePipe().moving(pipe.ours(), 80);

        assertThat(size(pipe)).isEqualTo(usual);
    }

    @Test
    void onlyAFewBusyPipesAreWideAtATime() {
        List<WidePipe> busy = new ArrayList<>();
        int wide = 0;
        for (int i = 0; i < 40; i++) {
            Descriptors.Pair other = Descriptors.pipeFromChild();
            busy.add(new WidePipe());
            busy.getLast().moving(other.ours(), usual);
            wide += size(other) > usual ? 1 : 0;
            Descriptors.close(other.ours());
            Descriptors.close(other.theirs());
        }
        busy.forEach(WidePipe::closed);
        WidePipe later = new WidePipe();
        later.moving(pipe.ours(), usual);
        later.closed();

        assertThat(wide).isEqualTo(8);
        assertThat(size(pipe)).isGreaterThan(usual);
    }
}
