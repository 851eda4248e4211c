package dev.muster.pmi.pmix.abi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PmixVersionTest {
    @ParameterizedTest
    @CsvSource({
        "3.2.5a1, 3.2.5",
        "'OpenPMIx 5.0.11 (PMIx Standard: 5.1, Stable ABI: 0.0.0)', 5.0.11",
        "'OpenPMIx 4.1.2, repo rev: git1', 4.1.2",
        "4.2, none",
        "'', none"
    })
    void readsWhatLibrariesCallThemselves(String text, String version) {
        assertThat(PmixVersion.in(text).map(PmixVersion::toString).orElse("none"))
                .isEqualTo(version);
    }

    @ParameterizedTest
    @CsvSource({"v21, 3.2", "v3, 3.2", "v4, 4.0", "v41, 4.1", "v61, 4.1", "'', 3.2"})
    void knowsWhichServerReadsAnEncoding(String encoding, String series) {
        assertThat(PmixVersion.toRead(encoding).series()).isEqualTo(series);
    }
}
