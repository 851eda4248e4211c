package dev.muster.runtime.stall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.odls.RankSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WatchedFilesTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final Map<String, FileStamps.Stamp> disk = new HashMap<>();
    private final WatchedFiles files = new WatchedFiles(path -> Optional.ofNullable(disk.get(path.toString())));
    private int writes;

    private void write(String path, long secondsAgo) {
        disk.put(path, new FileStamps.Stamp("version " + writes++, Duration.ofSeconds(secondsAgo)));
    }

    @BeforeEach
    void startRanks() {
        Stream.of("/a", "/b", "/a/log").forEach(path -> write(path, 0));
        List<RankSpec> ranks = Stream.of("/a", "/b", "/missing")
                .map(Bytes::utf8)
                .map(folder ->
                        new RankSpec(0, List.of(), new Environment(), folder, false, RankSpec.Input.EMPTY, Ranges.NONE))
                .toList();
        files.add(List.of(Bytes.utf8("log"), Bytes.utf8("/var/log")), ranks, Bytes.utf8("/home"));
    }

    @Test
    void aFileThatIsOldOrHasGoneIsNoSign() {
        assertThat(files.look(MINUTE)).isEmpty();
        disk.remove("/a/log");
        assertThat(files.look(MINUTE)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/a/log", "/b/log", "/home/log", "/var/log"})
    void aChangeInAnyRanksFolderIsSeenOnce(String path) {
        write(path, 0);
        assertThat(files.look(MINUTE)).contains(Duration.ZERO);
        assertThat(files.look(MINUTE)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"30,29", "55,49", "-3600,0", "3600,0"})
    void theLatestChangeCountsAndAWrongClockMakesItNew(long age, long counted) {
        write("/a/log", 50);
        write("/b/log", age);
        assertThat(files.look(MINUTE)).contains(Duration.ofSeconds(counted));
    }
}
