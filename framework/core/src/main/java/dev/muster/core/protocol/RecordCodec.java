package dev.muster.core.protocol;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes a record as its components in order, so that the writer and the reader of a message cannot disagree. The reader
 * names the type that it expects, and no class is ever named on the wire.
 *
 * <p>A component may be an int, a long, a boolean, a String, Bytes, a Duration, an enum, another record, or a List, Map or
 * Optional of these. A class that has {@code static read(WireReader)} and {@code write(WireWriter)} is left to those.
 */
public final class RecordCodec {
    private record Codec(Function<WireReader, Object> reader, BiConsumer<WireWriter, Object> writer) {}

    private static final Map<Class<?>, Codec> CODECS = new ConcurrentHashMap<>();

    private RecordCodec() {}

    public static Bytes encode(Record message) {
        return write(new WireWriter(), message).toBytes();
    }

    public static WireWriter write(WireWriter out, Record message) {
        ofClass(message.getClass()).writer.accept(out, message);
        return out;
    }

    public static <M extends Record> M decode(Class<M> type, Bytes encoded) {
        return read(type, new WireReader(encoded));
    }

    public static <M extends Record> M read(Class<M> type, WireReader in) {
        return type.cast(ofClass(type).reader.apply(in));
    }

    /** Does the reflection for a type now, which its first message would otherwise wait for. */
    public static void prepare(Class<? extends Record> type) {
        Codec _ = ofClass(type);
    }

    /** Returns the writer of any type that a component may have, or throws {@link IllegalArgumentException}. */
    public static BiConsumer<WireWriter, Object> writerOf(Type type) {
        return of(type).writer;
    }

    /** Returns the reader of what {@link #writerOf} writes. */
    public static Function<WireReader, Object> readerOf(Type type) {
        return of(type).reader;
    }

    private static Codec ofClass(Class<?> type) {
        Codec codec = CODECS.get(type);
        if (codec == null) {
            codec = derive(type);
            CODECS.put(type, codec);
        }
        return codec;
    }

    private static Codec derive(Class<?> type) {
        if (type == int.class || type == Integer.class) {
            return new Codec(WireReader::integer, (out, value) -> out.number((Integer) value));
        } else if (type == long.class || type == Long.class) {
            return new Codec(WireReader::number, (out, value) -> out.number((Long) value));
        } else if (type == boolean.class || type == Boolean.class) {
            return new Codec(WireReader::flag, (out, value) -> out.flag((Boolean) value));
        } else if (type == String.class) {
            return new Codec(WireReader::text, (out, value) -> out.text((String) value));
        } else if (type == Bytes.class) {
            return new Codec(WireReader::bytes, (out, value) -> out.bytes((Bytes) value));
        } else if (type == Duration.class) {
            return new Codec(
                    in -> Duration.ofMillis(in.number()), (out, value) -> out.number(((Duration) value).toMillis()));
        } else if (type.isEnum()) {
            List<Object> constants = List.of((Object[]) type.getEnumConstants());
            return new Codec(in -> constants.get(in.integer()), (out, value) -> out.number(constants.indexOf(value)));
        }
        try {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals("read") && Modifier.isStatic(method.getModifiers())) {
                    return ofMethods(method, type.getDeclaredMethod("write", WireWriter.class));
                }
            }
            return ofComponents(type);
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException("a message cannot hold a " + type.getName(), e);
        }
    }

    private static Codec ofMethods(Method read, Method write) {
        read.setAccessible(true);
        write.setAccessible(true);
        return new Codec(in -> call(() -> read.invoke(null, in)), (out, value) -> call(() -> write.invoke(value, out)));
    }

    private static Codec ofComponents(Class<?> type) throws NoSuchMethodException {
        if (!type.isRecord()) {
            throw new NoSuchMethodException("read");
        }
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        Codec[] codecs = new Codec[components.length];
        for (int i = 0; i < components.length; i++) {
            types[i] = components[i].getType();
            codecs[i] = ofComponent(components[i]);
            components[i].getAccessor().setAccessible(true);
        }
        Constructor<?> constructor = type.getDeclaredConstructor(types);
        constructor.setAccessible(true);
        return new Codec(
                in -> {
                    Object[] values = new Object[codecs.length];
                    for (int i = 0; i < codecs.length; i++) {
                        values[i] = codecs[i].reader.apply(in);
                    }
                    return call(() -> constructor.newInstance(values));
                },
                (out, value) -> {
                    for (int i = 0; i < codecs.length; i++) {
                        Method accessor = components[i].getAccessor();
                        codecs[i].writer.accept(out, call(() -> accessor.invoke(value)));
                    }
                });
    }

    /** Most containers in a message are empty, so the reflection for their items waits until there is one. */
    private static Codec ofComponent(RecordComponent component) {
        Class<?> type = component.getType();
        if (type != List.class && type != Optional.class && type != Map.class) {
            return ofClass(type);
        }
        return ofContainer(
                type,
                argument -> onFirstUse(
                        () -> of(((ParameterizedType) component.getGenericType()).getActualTypeArguments()[argument])));
    }

    private static Codec onFirstUse(Supplier<Codec> derivation) {
        Supplier<Codec> once = new Supplier<>() {
            private volatile @Nullable Codec derived;

            @Override
            public Codec get() {
                Codec codec = derived;
                if (codec == null) {
                    codec = derivation.get();
                    derived = codec;
                }
                return codec;
            }
        };
        return new Codec(
                in -> once.get().reader.apply(in),
                (out, value) -> once.get().writer.accept(out, value));
    }

    private static Codec of(Type type) {
        return type instanceof ParameterizedType generic
                ? ofContainer(generic.getRawType(), argument -> of(generic.getActualTypeArguments()[argument]))
                : ofClass((Class<?>) type);
    }

    private static Codec ofContainer(Type type, IntFunction<Codec> ofTypeArgument) {
        Codec item = ofTypeArgument.apply(0);
        if (type.equals(List.class)) {
            return new Codec(
                    in -> in.list(item.reader),
                    (out, value) -> out.list((List<?>) value, (to, each) -> item.writer.accept(to, each)));
        } else if (type.equals(Optional.class)) {
            return new Codec(in -> in.flag() ? Optional.of(item.reader.apply(in)) : Optional.empty(), (out, value) -> {
                Optional<?> optional = (Optional<?>) value;
                out.flag(optional.isPresent());
                optional.ifPresent(present -> item.writer.accept(out, present));
            });
        } else if (type.equals(Map.class)) {
            return ofMap(item, ofTypeArgument.apply(1));
        }
        throw new IllegalArgumentException("a message cannot hold a " + type);
    }

    private static Codec ofMap(Codec keys, Codec values) {
        return new Codec(
                in -> {
                    Map<Object, Object> map = new LinkedHashMap<>();
                    for (int left = in.integer(); left > 0; left--) {
                        map.put(keys.reader.apply(in), values.reader.apply(in));
                    }
                    return map;
                },
                (out, value) -> out.list(((Map<?, ?>) value).entrySet(), (to, entry) -> {
                    keys.writer.accept(to, entry.getKey());
                    values.writer.accept(to, entry.getValue());
                }));
    }

    private interface Invocation {
        Object run() throws ReflectiveOperationException;
    }

    private static Object call(Invocation invocation) {
        try {
            return invocation.run();
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof RuntimeException own ? own : new IllegalStateException(e);
        }
    }
}
