package dev.muster.itests.released;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What each release stored still opens. */
class ReleasedFilesTest extends ReleaseFixture {
    static Stream<Arguments> snapshots() {
        return Release.all().stream()
                .flatMap(release -> release.names("snapshots").stream().map(name -> Arguments.of(release, name)));
    }

    /** Git keeps no modes, and a restart writes to the folder. */
    private Muster withCopyOf(Release release, String part) {
        Muster muster = muster(release);
        muster.shell("umask 077; cp -r \"$RECORD/%s\" copy".formatted(part)).success();
        return muster;
    }

    @ParameterizedTest
    @MethodSource("snapshots")
    void aJobRestartsFromAStoredSnapshot(Release release, String name) {
        Muster muster = withCopyOf(release, "snapshots/" + name);
        assertThat(muster.run("snapshots", "--json", "copy").success()).contains("\"good\":true");
        Run.Result restarted = muster.run("restart", "copy");
        assertThat(restarted.status()).as(restarted.err()).isZero();
        assertThat(restarted.lines())
                .containsExactlyInAnyOrderElementsOf(
                        name.equals("java")
                                ? List.of("snapshot 7: [10, 11, 12]")
                                : List.of(
                                        "0 stored 100% 7 1 saved-by-0 1805496501 1094",
                                        "1 stored 100% 7 1 saved-by-1 1351575678 1092"));
    }

    @Test
    void aSnapshotThatDiffersFromWhatWasStoredIsRefused() {
        Muster muster = withCopyOf(FIRST, "snapshots/central-none");
        assertThat(muster.shell("sed -i s/299/298/ copy/*/rank-1/folder/numbers; muster restart copy")
                        .failure(125))
                .contains("damaged");
    }

    @ParameterizedTest
    @MethodSource("dev.muster.itests.released.Release#all")
    void aStoredSiteFileBuilds(Release release) {
        Muster muster = withCopyOf(release, "site");
        muster.env("LIBRARY", Muster.HOME.resolve("lib/com.google.gson.jar"))
                .shell("cp \"$LIBRARY\" copy/library.jar; muster dist copy/every-key.site -o site")
                .success();
        Muster site = muster.at(folder.resolve("site"));
        assertThat(site.run("info").success())
                .contains("grpcomm = hier", "routed_tree_radix = 3  (locked", "-F " + site.home() + "/etc/ssh_config")
                .contains("component continue", "component gzip", "component lsf", "component pmix")
                .doesNotContain("component ring", "component zstd");
        assertThat(site.home().resolve("plugins/library.jar")).exists();
        assertThat(site.run("run", "echo", "hi").successLines()).containsExactly("hi", "hi", "hi");
    }
}
