package dev.muster.pmi.pmix.helper;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One end of the calls that two processes make on each other's objects. Each begins with one object of the other's, and gets
 * more as arguments and results. It does no I/O, and any thread may call.
 */
final class CallEndpoint {
    private static final int ROOT = 0;

    /** Methods whose result never changes, and is fetched once. */
    private static final Set<String> CONSTANT =
            Set.of("namespace", "node", "details", "others", "scratch", "settings", "parent");

    private static final ClassValue<Map<String, Method>> METHODS = new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
            Map<String, Method> methods = new ConcurrentHashMap<>();
            for (Method method : type.getMethods()) {
                methods.put(method.toString(), method);
            }
            return methods;
        }
    };

    private record Offered(Type type, Object target) {}

    private final UnaryOperator<Bytes> send;
    private final Map<Integer, Offered> offered = new ConcurrentHashMap<>();
    private final AtomicInteger lastOffered = new AtomicInteger(ROOT);

    /** The other end's numbers of its objects. It is told when the garbage collector has found one to be unused here. */
    private final Map<Reference<?>, Integer> held = new ConcurrentHashMap<>();

    private final ReferenceQueue<Object> unused = new ReferenceQueue<>();
    private volatile boolean onlyCallbacks;

    /** {@code send} takes a call to the other end's {@link #serve}, and returns the result if it waits for one. */
    CallEndpoint(UnaryOperator<Bytes> send) {
        this.send = send;
    }

    <T> void offerRoot(Class<T> type, T root) {
        offered.put(ROOT, new Offered(type, requireNonNull(root)));
    }

    <T> T otherRoot(Class<T> type) {
        return type.cast(proxy(type, ROOT));
    }

    /** From now on, the other end can only read and reply. Its other calls are dropped. */
    void takeOnlyCallbacks() {
        onlyCallbacks = true;
    }

    /** Makes a call that has come from the other end, and returns its result or throws what it throws. */
    Bytes serve(Bytes call) {
        WireReader in = new WireReader(call);
        in.list(WireReader::integer).forEach(offered::remove);
        Offered callee = requireNonNull(offered.get(in.integer()));
        Method method =
                requireNonNull(METHODS.get(CallTypes.classOf(callee.type)).get(in.text()));
        boolean isVoid = method.getReturnType() == void.class;
        if (onlyCallbacks && isVoid && !CallTypes.isCallback(callee.type)) {
            return Bytes.EMPTY;
        }
        List<Object> arguments = new ArrayList<>();
        for (Type type : CallTypes.parameters(callee.type, method)) {
            arguments.add(read(in, type));
        }
        try {
            Object result = method.invoke(callee.target, arguments.toArray());
            WireWriter out = new WireWriter();
            if (!isVoid) {
                write(out, method.getGenericReturnType(), result);
            }
            return out.toBytes();
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof RuntimeException own ? own : new IllegalStateException(e);
        }
    }

    int countOffered() {
        return offered.size();
    }

    private void write(WireWriter out, Type type, Object value) {
        if (CallTypes.isReference(type)) {
            int number = lastOffered.incrementAndGet();
            offered.put(number, new Offered(type, value));
            out.number(number);
        } else {
            CallTypes.writerOf(type).accept(out, value);
        }
    }

    private Object read(WireReader in, Type type) {
        if (!CallTypes.isReference(type)) {
            return CallTypes.readerOf(type).apply(in);
        }
        int number = in.integer();
        Object proxy = proxy(type, number);
        held.put(new PhantomReference<>(proxy, unused), number);
        return proxy;
    }

    private Object proxy(Type type, int number) {
        Class<?> raw = CallTypes.classOf(type);
        Map<Method, Object> constants = new ConcurrentHashMap<>();
        return Proxy.newProxyInstance(raw.getClassLoader(), new Class<?>[] {raw}, (proxy, method, arguments) -> {
            try {
                if (method.getDeclaringClass() == Object.class) {
                    return answerAsObject(proxy, method, arguments);
                } else if (method.isDefault() && CallTypes.isCallback(type)) {
                    return InvocationHandler.invokeDefault(proxy, method, arguments);
                } else if (arguments == null && CONSTANT.contains(method.getName())) {
                    return constants.computeIfAbsent(method, _ -> call(type, number, method, null));
                }
                return call(type, number, method, arguments);
            } finally {
                Reference.reachabilityFence(proxy);
            }
        });
    }

    @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
    private static Object answerAsObject(Object proxy, Method method, Object @Nullable [] arguments) {
        return switch (method.getName()) {
            case "equals" -> proxy == requireNonNull(arguments)[0];
            case "hashCode" -> System.identityHashCode(proxy);
            default -> "an object of another process";
        };
    }

    private @Nullable Object call(Type owner, int number, Method method, Object @Nullable [] arguments) {
        List<Integer> released = new ArrayList<>();
        for (Reference<?> gone = unused.poll(); gone != null; gone = unused.poll()) {
            released.add(requireNonNull(held.remove(gone)));
        }
        WireWriter out = new WireWriter()
                .list(released, (to, each) -> to.number(each))
                .number(number)
                .text(method.toString());
        List<Type> types = CallTypes.parameters(owner, method);
        for (int i = 0; i < types.size(); i++) {
            write(out, types.get(i), requireNonNull(arguments)[i]);
        }
        Bytes result = send.apply(out.toBytes());
        return method.getReturnType() == void.class
                ? null
                : read(new WireReader(result), method.getGenericReturnType());
    }
}
