package dev.muster.client.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeaderClauseTest {
    @Test
    void quotesHideSeparatorsAndNamesShareParameters() {
        List<HeaderClause> clauses =
                HeaderClause.parse("a;b;version=\"[1,2)\";resolution:=optional, c;uses:=\"x,y;z\",d");
        assertThat(clauses).map(HeaderClause::name).containsExactly("a", "b", "c", "d");
        assertThat(clauses).map(HeaderClause::version).containsExactly("[1,2)", "[1,2)", "0", "0");
        assertThat(clauses).map(HeaderClause::isOptional).containsExactly(true, true, false, false);
        assertThat(HeaderClause.parse("")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [1.2,2)  | 1.2.0    | true
            [1.2,2)  | 1.10     | true
            [1.2,2)  | 1.1.9    | false
            [1.2,2)  | 2.0.0    | false
            (1.2, 2] | 1.2      | false
            (1.2, 2] | 1.2.0.rc | true
            (1.2, 2] | 2        | true
            1.2      | 7        | true
            1.2      | 1.1      | false
            """)
    void anImportAcceptsTheVersionsInItsRange(String range, String version, boolean accepted) {
        HeaderClause wanted = new HeaderClause("a", Map.of("version", range));
        assertThat(wanted.accepts(new HeaderClause("a", Map.of("version", version))))
                .isEqualTo(accepted);
        assertThat(wanted.accepts(new HeaderClause("b", Map.of("version", version))))
                .isFalse();
    }
}
