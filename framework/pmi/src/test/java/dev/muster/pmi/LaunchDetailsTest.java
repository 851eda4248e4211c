package dev.muster.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class LaunchDetailsTest {
    @Test
    void travelsWholeAndIsEmptyForWhatItWasNotTold() {
        List<Bytes> command = List.of(Bytes.utf8("app"), Bytes.latin1("\377"));
        WireWriter out = new WireWriter();
        LaunchDetails.builder()
                .program(1, command, Bytes.utf8("/work"))
                .cpus(5, Ranges.of(2, 3))
                .epoch(4)
                .ranksOnNode(7)
                .fabricKey(Bytes.utf8("key"))
                .yieldingRefused(true)
                .build()
                .write(out);
        LaunchDetails read = LaunchDetails.read(new WireReader(out.toBytes()));

        assertThat(List.of(
                        read.command(1),
                        read.directory(1),
                        read.cpus(5),
                        read.epoch(),
                        read.ranksOnNode(),
                        read.fabricKey()))
                .containsExactly(command, Bytes.utf8("/work"), Ranges.of(2, 3), 4, 7, Bytes.utf8("key"));
        assertThat(read.yieldingRefused()).isTrue();
        assertThat(List.of(read.command(0), read.directory(0), read.cpus(4)))
                .containsExactly(List.of(), Bytes.EMPTY, Ranges.NONE);
    }
}
