package dev.muster.server.preload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.server.preload.TarArchive.Member;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A small copy's way through the system's tar into the cache. */
class CopyInstallerTest {
    private static final String NAME = "0.1.0-0123abcd-x86_64-";
    private static final FileTime BUILT = FileTime.from(Instant.parse("2024-05-06T07:08:09Z"));

    @TempDir
    Path source;

    @TempDir
    Path cache;

    private final List<Member> members = new ArrayList<>();
    private Path copy;

    @BeforeEach
    void listTheFiles() throws IOException {
        copy = cache.resolve(NAME + "f");
        Path java = Files.writeString(source.resolve("java"), "0123456789".repeat(300));
        assertThat(java.toFile().setExecutable(true)).isTrue();
        Files.setLastModifiedTime(java, BUILT);
        members.add(Member.of("runtime/bin/java", java));
        members.add(Member.ofText("lib/classpath", "0123abcd\n", 1));
        members.add(Member.ofText("lib/an empty one", "", 1));
        members.add(Member.ofText(FileList.NAME, FileList.of(members), 1));
    }

    private Path unpack(List<Member> files) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(cache, NAME + "f.part-");
        Process tar = new ProcessBuilder("tar", "-xof", "-")
                .directory(folder.toFile())
                .start();
        TarArchive archive = new TarArchive(files);
        try (OutputStream input = tar.getOutputStream()) {
            // A chunk of this size ends inside headers and files alike.
            for (long at = 0; at < archive.length(); at += 333) {
                input.write(archive.read(at, 333));
            }
        }
        assertThat(tar.waitFor()).isZero();
        return folder;
    }

    private void install() throws IOException, InterruptedException {
        CopyInstaller.install(unpack(members), copy, () -> {});
    }

    private Path other(String suffix, Duration unused) throws IOException {
        Path folder = Files.createDirectory(cache.resolve(NAME + suffix));
        CopyCache.markUsed(folder);
        FileTime then =
                FileTime.from(Files.getLastModifiedTime(folder).toInstant().minus(unused));
        Files.setLastModifiedTime(folder.resolve("used"), then);
        return Files.setLastModifiedTime(folder, then);
    }

    @Test
    void filesKeepTheirContentsTimesAndModesWhenACopyIsPassedOn() throws Exception {
        install();
        Path next = unpack(CopyContents.ofCopy(copy));
        FileList.verify(next, () -> {});
        assertThat(next.resolve("runtime/bin/java")).isExecutable().hasSameBinaryContentAs(source.resolve("java"));
        assertThat(Files.getLastModifiedTime(next.resolve("runtime/bin/java"))).isEqualTo(BUILT);
    }

    @Test
    void aCopyWithAChangedByteOrHalfAListGetsNoName() throws Exception {
        Path changed = unpack(members);
        Files.writeString(changed.resolve("lib/classpath"), "0123abce\n");
        assertThatThrownBy(() -> CopyInstaller.install(changed, copy, () -> {})).hasMessage("lib/classpath is damaged");
        Path cut = unpack(members);
        Files.writeString(cut.resolve(FileList.NAME), members.getLast().text().replaceFirst("(?s)\n.*", "\n"));
        assertThatThrownBy(() -> CopyInstaller.install(cut, copy, () -> {})).hasMessageContaining("cut short");
        assertThat(copy).doesNotExist();
    }

    @Test
    void aWholeCopyStaysAndOneThatLacksAFileIsReplaced() throws Exception {
        install();
        Path witness = Files.createFile(copy.resolve("witness"));
        install();
        assertThat(witness).exists();
        Files.delete(copy.resolve("runtime/bin/java"));
        install();
        assertThat(witness).doesNotExist();
        assertThat(copy.resolve("runtime/bin/java")).exists();
    }

    @Test
    void aFileThatHasChangedSinceItWasListedIsNotSent() throws IOException {
        TarArchive archive = new TarArchive(members);
        Files.writeString(source.resolve("java"), "shorter");
        assertThatThrownBy(() -> archive.read(0, 1000)).hasMessageContaining("has changed");
    }

    @Test
    void pruningKeepsTheTwoThatWereUsedLastAndAllOfTheLastHour() throws Exception {
        List<Path> kept = new ArrayList<>();
        for (String suffix : List.of("1", "2", "3")) {
            kept.add(other(suffix, Duration.ofMinutes(20)));
        }
        Path fourth = other("4", Duration.ofHours(2));
        install();
        assertThat(kept).allMatch(Files::exists);
        assertThat(fourth).doesNotExist();
    }

    @Test
    void aBuildWithFewerDigitsIsPrunedAndATransferIsNotTakenForACopy() throws Exception {
        Path old = Files.move(other("1", Duration.ofDays(8)), cache.resolve("0.1.0-123abcd-x86_64-1"));
        Path leftover = other("2.part-01234567-89ab-cdef-0123-456789abcdef", Duration.ofDays(2));
        install();
        assertThat(List.of(old, leftover)).noneMatch(Files::exists);
    }

    @Test
    void pruningTakesOldCopiesAndLeftoversButNothingLockedOrForeign() throws Exception {
        Path recent = other("1", Duration.ofDays(2));
        Path old = other("2", Duration.ofDays(8));
        Path held = other("3", Duration.ofDays(30));
        Path leftover = other("4.part-x", Duration.ofDays(2));
        Path arriving = other("5.part-x", Duration.ofMinutes(5));
        Path foreign = other("results", Duration.ofDays(30));
        try (FileChannel used = FileChannel.open(held.resolve("used"))) {
            assertThat(used.tryLock(0, Long.MAX_VALUE, true)).isNotNull();
            install();
        }
        assertThat(List.of(recent, held, arriving, foreign)).allMatch(Files::exists);
        assertThat(List.of(old, leftover)).noneMatch(Files::exists);
    }
}
