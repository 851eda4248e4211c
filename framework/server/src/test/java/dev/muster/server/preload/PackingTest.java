package dev.muster.server.preload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.runtime.preload.PreloadTarget;
import dev.muster.snapshots.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackingTest {
    private Path from = Path.of("");
    private Path to = Path.of("");

    @BeforeEach
    void makeFolders(@TempDir Path folder) throws IOException {
        from = Files.createDirectory(folder.resolve("from"));
        to = Files.createDirectory(folder.resolve("to"));
    }

    private Packing packing() throws IOException {
        return new Packing(new Walk(List.of(new Walk.Root(from, Bytes.utf8("copy"), false)), to));
    }

    private int copy() throws IOException {
        Packing packing = packing();
        Unpacking unpacking = new Unpacking(to, _ -> {});
        int count = 0;
        for (Bytes chunk = packing.next(); !chunk.isEmpty(); chunk = packing.next(), count++) {
            assertThat(chunk.length()).isLessThan(Chunks.BYTES + 8192);
            unpacking.write(chunk);
        }
        return count;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, Chunks.BYTES - 45, Chunks.BYTES, 3 * Chunks.BYTES + 1})
    void aFileKeepsItsBytesModeAndTime(int size) throws IOException {
        byte[] content = new byte[size];
        new Random(size).nextBytes(content);
        Bytes notText = Bytes.latin1("a \u00FF%\n");
        Path file = Files.write(Names.resolve(from, notText), content);
        Files.setAttribute(file, "unix:mode", 04551);
        Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000));
        copy();

        Path copied = Names.resolve(to.resolve(PreloadTarget.FOLDER_NAME + "/copy"), notText);
        assertThat(Files.readAllBytes(copied)).isEqualTo(content);
        assertThat(Files.getAttribute(copied, "unix:mode")).isEqualTo(0100551);
        assertThat(Files.getLastModifiedTime(copied).toMillis()).isEqualTo(1_000_000);
    }

    @Test
    void smallFilesShareAChunkAndOnlyLinksThatPointDownStayLinks() throws IOException {
        Files.writeString(Files.createDirectory(from.resolve("lib")).resolve("a.so.1"), "library");
        Files.createSymbolicLink(from.resolve("a.so"), Path.of("./lib/a.so.1"));
        Files.writeString(from.resolveSibling("outside"), "followed");
        Files.createSymbolicLink(from.resolve("up"), Path.of("../outside"));

        assertThat(copy()).isEqualTo(1);
        assertThat(to.resolve(PreloadTarget.FOLDER_NAME + "/copy/a.so"))
                .isSymbolicLink()
                .hasContent("library");
        assertThat(to.resolve(PreloadTarget.FOLDER_NAME + "/copy/up")).hasContent("followed");
        assertThat(Files.isSymbolicLink(to.resolve(PreloadTarget.FOLDER_NAME + "/copy/up")))
                .isFalse();
    }

    @Test
    void aLinkToItsOwnFolderIsRefused() throws IOException {
        Files.createSymbolicLink(from.resolve("again"), from);
        assertThatThrownBy(this::copy).hasMessageEndingWith("again is a link to a folder that holds it");
    }

    @Test
    void aFileThatChangesOnTheWayIsRefused() throws IOException {
        Files.write(from.resolve("data"), new byte[2 * Chunks.BYTES]);
        Packing packing = packing();
        packing.next();
        Files.write(from.resolve("data"), new byte[1]);
        assertThatThrownBy(packing::next).hasMessageEndingWith("data changed while it was being sent");
        packing.close();
    }

    @Test
    void aDamagedChunkIsNotWritten() throws IOException {
        Files.writeString(from.resolve("data"), "content");
        byte[] chunk = packing().next().toArray();
        chunk[chunk.length - 1]++;
        assertThatThrownBy(() -> new Unpacking(to, _ -> {}).write(Bytes.wrap(chunk)))
                .hasMessageContaining("wrong checksum");
        assertThat(to).isEmptyDirectory();
    }
}
