package dev.muster.runtime.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ErrorTailTest {
    @Test
    void itKeepsTheLastWholeLinesWhateverTheSizeOfTheWrites() {
        Random random = new Random(1);
        ErrorTail tail = new ErrorTail();
        StringBuilder all = new StringBuilder("\n");
        for (int write = 0; write < 500; write++) {
            String lines = ("line " + write + "\n").repeat(1 + random.nextInt(write % 50 == 49 ? 2000 : 20));
            tail.add(Bytes.chain(List.of(Bytes.utf8(lines.substring(0, 3)), Bytes.utf8(lines.substring(3)))));
            all.append(lines);
            String kept = tail.bytes().toString();
            assertThat(all.substring(all.length() - kept.length() - 1)).isEqualTo("\n" + kept);
            assertThat(kept.length()).isBetween(Math.min(all.length(), ErrorTail.MAX_BYTES) - 10, ErrorTail.MAX_BYTES);
        }
    }

    @Test
    void itKeepsTheEndOfALineThatIsTooLong() {
        ErrorTail tail = new ErrorTail();
        tail.add(Bytes.utf8("x".repeat(10_000) + "end\n"));
        assertThat(tail.bytes().toString()).hasSize(ErrorTail.MAX_BYTES).endsWith("xend\n");
    }
}
