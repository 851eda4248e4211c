package dev.muster.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code muster snapshots} on the sample of format 1, and locations that nothing serves. */
class SnapshotListTest {
    private static final String COPY =
            "cp -r '" + Path.of("../framework/snapshots/src/test/format-1").toAbsolutePath() + "' kept && cd kept\n";

    @Test
    void listsAndTellsOfDamageAndOfANewerFormat() {
        String newer = "{\"format\": 3}";
        CRC32C sum = new CRC32C();
        sum.update(newer.getBytes(UTF_8));
        Run.Result result =
                Muster.local().env("NEWER", newer).env("SUM", sum.getValue()).shell("""
                folder=$(mktemp -d) && cd "$folder" || exit
                trap 'rm -r "$folder"' EXIT
                """ + COPY + """
                muster snapshots .; echo "whole $?"
                printf 123456780 > snapshot-1-7/rank-0/sub/state
                muster snapshots . --json; echo "damaged $?"
                printf %s "$NEWER" >snapshot-1-7/snapshot.json; printf '%08x\\n' "$SUM" >snapshot-1-7/snapshot.crc32c
                muster snapshots . 2>&1; echo "newer $?"
                muster snapshots nowhere 2>&1; echo "missing $?"
                """);
        assertThat(result.out())
                .containsSubsequence(
                        "2026-01-01T12:00:01Z",
                        "good\nwhole 0",
                        "\"number\":7,\"epoch\":1,\"good\":false",
                        "rank-0/sub/state does not match its checksum",
                        "damaged 1",
                        "has snapshot format 3",
                        "newer 125",
                        "nowhere is missing",
                        "missing 125");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "run --snapshot-dir s3://bucket/x true | no sstore component claims the scheme 's3'",
                "restart S3://bucket/x | Install a plug-in",
                "snapshots s3://bucket/x | Install a plug-in",
                "run --snapshot-dir s3:/bucket/x true | must be followed by //",
                "run --snapshot-dir s3://me:hidden@bucket/x true | holds a password",
                "snapshots --mca sstore stage . | no effect"
            })
    void aUrlIsNeverTakenForAFolder(String command, String message, @TempDir Path empty) {
        assertThat(Muster.local().in(empty).shell("muster " + command).failure(125))
                .contains(message)
                .doesNotContain("hidden");
        assertThat(empty).isDirectoryNotContaining("regex:.*3:");
    }
}
