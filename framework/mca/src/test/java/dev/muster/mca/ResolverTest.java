package dev.muster.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResolverTest {
    private static final Parameter<Integer> RADIX = Parameter.integer("routed_tree_radix", 32, 1, 99, "Children");
    private static final Parameter<Duration> TIMEOUT = Parameter.seconds("plm_base_timeout", 30, "Limit");
    private static final Parameter<String> AGENT = Parameter.text("plm_ssh_agent", "ssh", "Shell");

    private final FakeCatalog catalog = new FakeCatalog()
            .with("routed", "tree", 50, RADIX)
            .with("routed", "two-level", 10, Parameter.flag("routed_two_level_wide", false, "Wide"))
            .with(
                    "plm",
                    "ssh",
                    10,
                    AGENT,
                    Parameter.text("plm_ssh_args", "", "More"),
                    Parameter.flag("plm_ssh_no_tree_spawn", false, "Flat"))
            .with("pmi", "pmix", 10);

    /** Each is NAME=VALUE, and its source is its position. */
    private Resolver.Resolved resolve(String... weakestFirst) {
        List<Setting> settings = new ArrayList<>();
        for (String setting : weakestFirst) {
            String[] pair = setting.split("=", 2);
            settings.add(new Setting(pair[0], pair[1], "place " + settings.size(), true));
        }
        List<Framework<?>> frameworks = List.of(
                FakeCatalog.framework("routed"), FakeCatalog.framework("plm", TIMEOUT), FakeCatalog.framework("pmi"));
        return new Resolver(catalog, frameworks).resolve(settings);
    }

    @Test
    void theStrongestWinsAndAWeakerOneIsNotEvenChecked() {
        Settings own = resolve("routed_tree_radix=many", "routed_tree_radix=4").own();
        assertThat(own.get(RADIX)).isEqualTo(4);
        assertThat(own.source(RADIX.name())).isEqualTo("place 1");
        assertThat(own.get(AGENT)).isEqualTo("ssh");
        assertThat(own.source(AGENT.name())).isEqualTo("default");
    }

    @ParameterizedTest
    @CsvSource({
        "plm_rsh_agent, plm_ssh_agent",
        "plm_rsh_args, plm_ssh_args",
        "plm_rsh_no_tree_spawn, plm_ssh_no_tree_spawn",
        "routed_radix, routed_tree_radix",
        "ROUTED_TREE_RADIX, routed_tree_radix",
        "routed_two-level_wide, routed_two_level_wide"
    })
    void anotherSpellingIsTheSameParameter(String spelling, String name) {
        Resolver.Resolved resolved = resolve(name + "=1", spelling + "=1");
        assertThat(resolved.own().source(name)).isEqualTo("place 1");
        assertThat(resolved.forRanks()).isEmpty();
        assertThat(resolve(spelling + "=1", name + "=1").own().source(name)).isEqualTo("place 1");
    }

    /** Some are one slip from a name of Muster's own. */
    @ParameterizedTest
    @ValueSource(
            strings = {"pml", "pmix", "pml_base_verbose", "btl_tcp_if_include", "io", "mpi_yield_when_idle", "Site_Own"
            })
    void theMpiLibrarysNamesAndStrangersReachTheRanks(String name) {
        Resolver.Resolved resolved = resolve(name + "=weak", name + "=^A,b");
        assertThat(resolved.forRanks()).containsExactly(new Setting(name, "^A,b", "place 1", true));
        assertThat(resolved.own().source(name)).isEqualTo("default");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            routed_tree_radx=4       | Did you mean routed_tree_radix?
            ruoted=tree              | Did you mean routed?
            plm_rsh_agnt=ssh         | Did you mean plm_rsh_agent?
            plm_base_verbos=1        | Did you mean plm_base_verbose?
            routed_tree_fanout=4     | routed-tree has routed_tree_radix.
            pmi_pmix_colour=red      | pmi-pmix has none.
            routed=star              | The choices are: tree, two-level.
            routed_tree_radix=0      | It must be a whole number from 1 to 99.
            routed_radix=            | routed_tree_radix cannot be ''
            plm_base_timeout=soon    | It must be a number of seconds
            routed_base_verbose=loud | routed_base_verbose cannot be 'loud'
            routed tree=1            | is no parameter's name
            """)
    void aMistakeIsRefusedWithItsSourceAndAWayOut(String setting, String expected) {
        assertThatThrownBy(() -> resolve(setting))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("(from place 0)", expected);
    }

    @Test
    void onlyAComponentWhoseParameterIsSetIsLoaded() {
        resolve("routed=two-level", "btl=self", "plm_base_timeout=3", "plm_ssh_agent=rsh");
        assertThat(catalog.loaded).containsExactly("ssh");
    }

    @Test
    void aBrokenPluginCanBeLeftOutEvenWhereTheSiteSetsItsParameter() {
        catalog.broken("routed", "rotten", 99);
        assertThat(resolve("routed_rotten_depth=2", "routed=^rotten", "stranger=1")
                        .forRanks())
                .extracting(Setting::name)
                .containsExactly("stranger");
    }

    @Test
    void daemonsGetTheValuesWithTheirSources() {
        WireWriter out = new WireWriter();
        resolve("plm_rsh_agent=my shell", "routed_tree_radix=7").own().write(out);
        Settings received = Settings.read(new WireReader(out.toBytes()));
        assertThat(received.get(AGENT)).isEqualTo("my shell");
        assertThat(received.get(RADIX)).isEqualTo(7);
        assertThat(received.source(RADIX.name())).isEqualTo("place 1");
    }
}
