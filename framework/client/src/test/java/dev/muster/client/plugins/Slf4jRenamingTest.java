package dev.muster.client.plugins;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Slf4jRenamingTest {
    /** Between them these have longs, doubles, lambdas and texts that are not ASCII. */
    @ParameterizedTest
    @ValueSource(classes = {Math.class, Collectors.class, java.text.DecimalFormatSymbols.class})
    void onlyTheNamesChange(Class<?> type) throws IOException {
        byte[] original;
        try (InputStream in = requireNonNull(type.getResourceAsStream(type.getSimpleName() + ".class"))) {
            original = in.readAllBytes();
        }
        byte[] renamed = Slf4jRenaming.rename(original, "java.lang", "some.longer.name");
        assertThat(texts(renamed))
                .contains("some/longer/name/Object")
                .isEqualTo(texts(original).stream()
                        .map(text -> text.replace("java/lang/", "some/longer/name/"))
                        .toList());
        assertThat(Slf4jRenaming.rename(renamed, "some.longer.name", "java.lang"))
                .isEqualTo(original);
    }

    private static List<String> texts(byte[] classFile) {
        List<String> texts = new ArrayList<>();
        for (PoolEntry entry : ClassFile.of().parse(classFile).constantPool()) {
            if (entry instanceof Utf8Entry text) {
                texts.add(text.stringValue());
            }
        }
        return texts;
    }
}
