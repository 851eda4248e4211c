package dev.muster.server.preload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.files.FileTasks;
import dev.muster.files.PathBytes;
import dev.muster.files.TreeReader;
import dev.muster.files.TreeTarget;
import dev.muster.files.TreeWalk;
import dev.muster.files.TreeWriter;
import dev.muster.posix.PooledThreads;
import dev.muster.runtime.preload.PreloadTarget;
import dev.muster.testkit.RealTimeLoop;
import dev.muster.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreloadRuleTest {
    private final RealTimeLoop loop = new RealTimeLoop();
    private final Node node = new TestNode(0, loop).withFacility(new PooledThreads());
    private final List<String> failures = new ArrayList<>();
    private Path from = Path.of("");
    private Path to = Path.of("");

    @BeforeEach
    void makeFolders(@TempDir Path folder) throws IOException {
        from = Files.createDirectory(folder.resolve("from"));
        to = Files.createDirectory(folder.resolve("to"));
    }

    private TreeReader reader() {
        TreeWalk walk = new TreeWalk(Map.of(Bytes.utf8("copy"), from), new PreloadRule(Set.of(), to));
        return new TreeReader(new FileTasks(node), walk, failures::add);
    }

    /** Calls {@code afterChunk} before it reads on. */
    private void copy(Runnable afterChunk) {
        TreeWriter writer = new TreeWriter(
                new FileTasks(node), TreeTarget.at(to.resolve(PreloadTarget.FOLDER_NAME)), failures::add);
        TreeReader reader = reader();
        Queue<Bytes> written = new ArrayDeque<>();
        do {
            reader.next(chunk -> writer.write(chunk, () -> written.add(chunk)));
            loop.runUntil(() -> !written.isEmpty() || !failures.isEmpty());
            afterChunk.run();
        } while (failures.isEmpty() && !written.remove().isEmpty());
    }

    private void copy() {
        copy(() -> {});
    }

    @Test
    void aFileKeepsItsNameModeAndTime() throws IOException {
        byte[] content = {1, 2, 3};
        Bytes notText = Bytes.latin1("a \u00FF%\n");
        Path file = Files.write(PathBytes.resolve(from, notText), content);
        Files.setAttribute(file, "unix:mode", 04551);
        Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000));
        copy();

        Path copied = PathBytes.resolve(to.resolve(PreloadTarget.FOLDER_NAME + "/copy"), notText);
        assertThat(Files.readAllBytes(copied)).isEqualTo(content);
        assertThat(Files.getAttribute(copied, "unix:mode")).isEqualTo(0100551);
        assertThat(Files.getLastModifiedTime(copied).toMillis()).isEqualTo(1_000_000);
    }

    @Test
    void onlyLinksThatPointDownStayLinks() throws IOException {
        Files.writeString(Files.createDirectory(from.resolve("lib")).resolve("a.so.1"), "library");
        Files.createSymbolicLink(from.resolve("a.so"), Path.of("./lib/a.so.1"));
        Files.writeString(from.resolveSibling("outside"), "followed");
        Files.createSymbolicLink(from.resolve("up"), Path.of("../outside"));

        copy();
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
        copy();
        assertThat(failures).singleElement().asString().endsWith("again is a link to a folder that holds it");
    }

    @Test
    void aFolderThatWouldHoldItsOwnCopyIsRefused() throws IOException {
        to = Files.createDirectory(from.resolve("inside"));
        copy();
        assertThat(failures).singleElement().asString().contains("from would hold its own copy");
    }

    @Test
    void aFileThatIsRewrittenOnTheWayIsRefused() throws IOException {
        Path data = Files.write(from.resolve("data"), new byte[2 * TreeReader.CHUNK_BYTES]);
        copy(() -> assertThat(data.toFile().setLastModified(1_000_000)).isTrue());
        assertThat(failures).singleElement().asString().endsWith("data changed while it was being sent");
    }
}
