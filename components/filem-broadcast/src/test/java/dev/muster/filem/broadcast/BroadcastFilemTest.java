package dev.muster.filem.broadcast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.muster.core.Bytes;
import dev.muster.filem.Filem;
import dev.muster.files.PathBytes;
import dev.muster.testkit.FilemContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;

class BroadcastFilemTest extends FilemContract {
    @Override
    protected Filem component() {
        return new BroadcastFilem();
    }

    @Test
    void aFileKeepsItsNameModeAndTime() throws IOException {
        byte[] content = {1, 2, 3};
        Bytes notText = Bytes.latin1("a \u00FF%\n");
        Path file = Files.write(PathBytes.resolve(original("tables"), notText), content);
        Files.setAttribute(file, "unix:mode", 04551);
        Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000));
        start(1);
        awaitCopies(1);

        Path copied = PathBytes.resolve(copy(1, "tables"), notText);
        assertThat(Files.readAllBytes(copied)).isEqualTo(content);
        assertThat(Files.getAttribute(copied, "unix:mode")).isEqualTo(0100551);
        assertThat(Files.getLastModifiedTime(copied).toMillis()).isEqualTo(1_000_000);
    }

    @Test
    void onlyLinksThatPointDownStayLinks() throws IOException {
        Files.writeString(Files.createDirectory(original("tables/lib")).resolve("a.so.1"), "library");
        Files.createSymbolicLink(original("tables/a.so"), Path.of("./lib/a.so.1"));
        Files.writeString(original("outside"), "followed");
        Files.createSymbolicLink(original("tables/up"), Path.of("../outside"));
        start(1);
        awaitCopies(1);

        assertThat(copy(1, "tables/a.so")).isSymbolicLink().hasContent("library");
        assertThat(copy(1, "tables/up")).hasContent("followed");
        assertThat(Files.isSymbolicLink(copy(1, "tables/up"))).isFalse();
    }

    @Test
    void aLinkToItsOwnFolderIsRefused() throws IOException {
        Files.createSymbolicLink(original("tables/again"), original("tables"));
        assertThatIOException()
                .isThrownBy(() -> component().check(files(), copy(0, "")))
                .withMessageEndingWith("again is a link to a folder that holds it");
    }

    @Test
    void aFolderThatWouldHoldItsOwnCopyIsRefused() {
        assertThatIOException()
                .isThrownBy(() -> component().check(files(), original("tables/empty")))
                .withMessageContaining("tables would hold its own copy");
    }

    @Test
    void aFileThatIsRewrittenOnTheWayIsRefused() {
        start(1);
        // The file is larger than two windows, so its end has not been read when its first part is written.
        await(() -> Files.exists(copy(1, "tables/large")));
        assertThat(original("tables/large").toFile().setLastModified(1_000_000)).isTrue();
        await(() -> !failures.isEmpty() || !whole.isEmpty());
        assertThat(failures).containsOnlyKeys(0);
        assertThat(failures.get(0)).contains("large changed while it was being sent");
    }
}
