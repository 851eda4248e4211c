package dev.muster.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.files.disk.FolderLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderLockTest {
    @TempDir
    Path parent;

    static boolean kernelHoldsLock(Path folder) throws IOException {
        String lock = "(?s).* " + ProcessHandle.current().pid() + " \\w+:\\w+:"
                + Files.getAttribute(folder.resolve("muster.lock"), "unix:ino") + " .*";
        return Files.readString(Path.of("/proc/locks")).matches(lock);
    }

    @Test
    void aSecondJobOfThisProcessIsRefusedUnderAnyPathAndTheFirstKeepsItsLock() throws IOException {
        Path folder = Files.createDirectory(parent.resolve("snapshots"));
        FolderLock first = FolderLock.tryLock(folder).orElseThrow();
        assertThat(FolderLock.tryLock(folder)).isEmpty();
        Path moved = Files.move(folder, parent.resolve("moved"));
        assertThat(FolderLock.tryLock(moved)).isEmpty();
        assertThat(FolderLock.tryLock(Files.createDirectory(folder))).isEmpty();
        assertThat(kernelHoldsLock(moved)).isTrue();
        first.close();
        assertThat(kernelHoldsLock(moved)).isFalse();
    }

    @Test
    void closingTwiceLeavesTheNextJobsLock() throws IOException {
        FolderLock first = FolderLock.tryLock(parent).orElseThrow();
        first.close();
        FolderLock second = FolderLock.tryLock(parent).orElseThrow();
        try (second) {
            first.close();
            assertThat(FolderLock.tryLock(parent)).isEmpty();
            assertThat(kernelHoldsLock(parent)).isTrue();
        }
    }
}
