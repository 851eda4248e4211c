package dev.muster.dist;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import org.junit.jupiter.api.Test;

class SkipsTest {
    @Test
    void aFelixThatLacksASkippedMethodFailsTheBuild() {
        byte[] renamed = ClassFile.of().build(ClassDesc.of("org.apache.felix.framework.URLHandlersActivator"), _ -> {});

        assertThatThrownBy(() -> Skips.in(ClassFile.of().parse(renamed)))
                .hasMessage("this Felix has no URLHandlersActivator.start to skip");
    }
}
