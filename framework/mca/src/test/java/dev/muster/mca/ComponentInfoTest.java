package dev.muster.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComponentInfoTest {
    private static final String TREE =
            "dev.muster.component;class=\"a.Tree\";framework=routed;name=tree;priority:Long=50";

    @Test
    void readsEveryComponentAmongOtherCapabilities() {
        String header = TREE + ",osgi.service;objectClass:List<String>=\"a.B,dev.muster.component;x\","
                + " dev.muster.component; name = \"two-level\"; framework=oob; priority:Long=\"-5\"; class=a.B$C;variable=JOB";
        assertThat(ComponentInfo.declaredIn(header, "here"))
                .containsExactly(
                        new ComponentInfo("routed", "tree", 50, "a.Tree", "here", ""),
                        new ComponentInfo("oob", "two-level", -5, "a.B$C", "here", "JOB"));
        assertThat(ComponentInfo.declaredIn("", "here")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "name=tree, title=tree, has no name",
        "class=, type=, has no class",
        "=50, =high, high",
        "name=tree, name=MyTree, MyTree",
        "name=tree, name=my_tree, my_tree",
        "name=tree, name=, lower-case letters"
    })
    void rejectsWhatNoUserCouldSelect(String good, String bad, String message) {
        assertThatThrownBy(() -> ComponentInfo.declaredIn(TREE.replace(good, bad), "here"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }
}
