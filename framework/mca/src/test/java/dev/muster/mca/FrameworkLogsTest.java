package dev.muster.mca;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FrameworkLogsTest {
    @Test
    void eachFrameworkHasOneLogAsVerboseAsItsParameterSays() {
        Settings settings = new Settings();
        settings.set("oob_base_verbose", "2", "the test");
        FrameworkLogs logs = new FrameworkLogs("here", settings);
        assertThat(logs.of("oob")).isSameAs(logs.of("oob"));
        assertThat(logs.of("oob").isDebugEnabled()).isTrue();
        assertThat(logs.of("plm").isErrorEnabled()).isFalse();
    }
}
