package dev.muster.runtime.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.protocol.RecordCodec;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The codec looks at a list's type only when it has an item, which for some messages only a rare job brings about. */
class MessageTypesTest {
    private static final Set<Class<?>> NOT_SENT =
            Set.of(LaunchChannel.class, NeighbourMessenger.class, JobServiceMessages.Requester.class);

    private final Set<Type> seen = new HashSet<>();

    @Test
    void everyMessageCanHoldWhatItDeclares() throws Exception {
        Path folder = Path.of(LaunchSpec.class.getResource("LaunchSpec.class").toURI())
                .getParent();
        List<String> names;
        try (Stream<Path> files = Files.list(folder)) {
            names = files.map(file -> file.getFileName().toString().replace(".class", ""))
                    .toList();
        }
        for (String name : names) {
            Class<?> type = Class.forName(LaunchSpec.class.getPackageName() + "." + name);
            if (type.isRecord() && !NOT_SENT.contains(type) && !readsItself(type)) {
                requireCodec(type);
            }
        }
        assertThat(seen).contains(LaunchSpec.class, ProgramSpec.class);
    }

    private void requireCodec(Type type) {
        if (!seen.add(type)) {
            return;
        }
        var _ = RecordCodec.writerOf(type);
        if (type instanceof ParameterizedType generic) {
            Arrays.stream(generic.getActualTypeArguments()).forEach(this::requireCodec);
        } else if (type instanceof Class<?> record && record.isRecord() && !readsItself(record)) {
            Arrays.stream(record.getRecordComponents())
                    .map(RecordComponent::getGenericType)
                    .forEach(this::requireCodec);
        }
    }

    private static boolean readsItself(Class<?> type) {
        return Arrays.stream(type.getDeclaredMethods())
                .anyMatch(method -> method.getName().equals("read"));
    }
}
