package dev.muster.pmi.pmix.helper;

import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.core.text.ProblemAndRemedy;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** How the arguments and results of calls pass between processes: data as a copy, and an interface as a reference. */
final class CallTypes {
    private CallTypes() {}

    static Class<?> classOf(Type type) {
        return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    }

    static boolean isReference(Type type) {
        Class<?> raw = classOf(type);
        return raw.isInterface() && !Iterable.class.isAssignableFrom(raw) && raw != Map.class;
    }

    /** Whether it is one of the JDK's, such as {@code Consumer}. */
    static boolean isCallback(Type type) {
        return classOf(type).getName().startsWith("java.");
    }

    /** Returns the types of a method's parameters, as they are in a type such as {@code Consumer<Bytes>}. */
    static List<Type> parameters(Type owner, Method method) {
        return Arrays.stream(method.getGenericParameterTypes())
                .map(type -> type instanceof TypeVariable<?> && owner instanceof ParameterizedType generic
                        ? generic.getActualTypeArguments()[
                                List.of(classOf(owner).getTypeParameters()).indexOf(type)]
                        : type)
                .toList();
    }

    /** Throws {@link IllegalArgumentException} for a type that cannot be copied. */
    static BiConsumer<WireWriter, Object> writerOf(Type type) {
        if (type.equals(Path.class)) {
            return (out, path) -> out.text(path.toString());
        } else if (type.equals(Refusal.class)) {
            return (out, refusal) -> out.text(((Refusal) refusal).getMessage());
        }
        return RecordCodec.writerOf(type);
    }

    static Function<WireReader, Object> readerOf(Type type) {
        if (type.equals(Path.class)) {
            return in -> Path.of(in.text());
        } else if (type.equals(Refusal.class)) {
            return in -> refusalSaying(in.text());
        }
        return RecordCodec.readerOf(type);
    }

    /** Takes the message of another refusal. */
    static Refusal refusalSaying(String message) {
        ProblemAndRemedy parts = ProblemAndRemedy.of(message);
        return new Refusal(parts.problem(), parts.remedy());
    }
}
