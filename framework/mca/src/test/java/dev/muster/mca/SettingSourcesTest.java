package dev.muster.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingSourcesTest {
    @TempDir
    Path folder;

    private final Environment environment = new Environment();

    private String write(String name, String content) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content).toString();
    }

    private List<Setting> tune(String content) throws IOException {
        return SettingSources.gather(folder, environment, List.of(write("tune", content)), List.of());
    }

    @Test
    void sourcesComeWeakestFirstAndSayWhereTheyAre() throws IOException {
        String site = write("etc/mca-params.conf", "# The site's.\nx = site");
        String user = write("xdg/muster/mca-params.conf", "x = user");
        String first = write("first", "x = first");
        String second = write("second", "x = second");
        environment
                .set("XDG_CONFIG_HOME", folder + "/xdg")
                .set("MUSTER_MCA_x", "variable")
                .set("OMPI_MCA_x", "no");
        Setting typed = new Setting("x", "typed", Setting.COMMAND_LINE, false);

        assertThat(SettingSources.gather(folder, environment, List.of(first, second), List.of(typed)))
                .containsExactly(
                        new Setting("x", "site", site + ", line 2", true),
                        new Setting("x", "user", user + ", line 1", true),
                        new Setting("x", "first", first + ", line 1", true),
                        new Setting("x", "second", second + ", line 1", true),
                        new Setting("x", "variable", "MUSTER_MCA_x", false),
                        typed);
    }

    @Test
    void theUsersFileIsUnderHomeUnlessXdgNamesAFolder() throws IOException {
        write("home/.config/muster/mca-params.conf", "x = home");
        environment.set("HOME", folder + "/home").set("XDG_CONFIG_HOME", "");
        assertThat(tune("")).extracting(Setting::text).containsExactly("home");
        environment.set("XDG_CONFIG_HOME", folder + "/absent");
        assertThat(tune("")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a = 1\nb = x y\n",
                "a=1\r\nb=x y",
                "a = 1\rb = x y\r",
                "\uFEFFa = 1\n\n\nb = x y\n\n",
                "\ta\t=\t1\t\n  b\u00A0=\u00A0x y  \n",
                "# Title\n  # a = 2\na = 1 # don't raise\nb = x y\t#two\n",
                "a = \"1\"\nb = 'x y' # quoted\n"
            })
    void aFileReadsTheSameHoweverItWasSaved(String content) throws IOException {
        assertThat(tune(content))
                .extracting(Setting::name, Setting::text)
                .containsExactly(tuple("a", "1"), tuple("b", "x y"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-o User=me", "a#b", "-o 'A # b'", "\"a b\" \"c d\"", "\"", "C:\\é"})
    void aValueKeepsItsOwnMarks(String value) throws IOException {
        assertThat(tune("name = " + value)).extracting(Setting::text).containsExactly(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"radix 4", "= 4", "radix: 4", "[routed]", "export radix=4", "--mca radix 4"})
    void aLineThatIsNoSettingIsRefusedWithItsPlace(String line) {
        assertThatThrownBy(() -> tune("a = 1\n\n" + line))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("tune, line 3", line, "name = value");
    }

    @Test
    void aTuneFileMustExist() {
        assertThatThrownBy(() -> SettingSources.gather(folder, environment, List.of(folder + "/absent"), List.of()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("cannot read the parameter file " + folder + "/absent");
    }
}
