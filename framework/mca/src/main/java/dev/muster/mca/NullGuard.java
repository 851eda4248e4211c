package dev.muster.mca;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Component;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Wraps a plug-in's component and throws if it returns null, which would fail later with no trace of the plug-in. */
record NullGuard(Object target, String location) implements InvocationHandler {
    /** What is thrown in place of the null. */
    static final class Breach extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final String location;
        final String reason;

        private Breach(String location, String reason) {
            super("the plug-in " + ComponentInfo.jarAt(location) + " failed: " + reason);
            this.location = location;
            this.reason = reason;
        }
    }

    /** {@code api} is the interface of the component's framework. */
    static Component around(Component component, Class<?> api, String location) {
        return (Component) proxy(component, api, location);
    }

    private static Object proxy(Object target, Class<?> api, String location) {
        return Proxy.newProxyInstance(api.getClassLoader(), new Class<?>[] {api}, new NullGuard(target, location));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        Object answer;
        try {
            answer = method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
        if (answer == null && method.getReturnType() != void.class) {
            throw new Breach(location, "its " + method.getName() + "() returned null");
        }
        return answer instanceof Optional<?> optional ? optional.map(part -> guarded(part, method)) : answer;
    }

    /** An object that comes in an Optional, such as a mapper, is wrapped too. */
    private Object guarded(Object part, Method method) {
        return method.getGenericReturnType() instanceof ParameterizedType optional
                        && optional.getActualTypeArguments()[0] instanceof Class<?> type
                        && type.isInterface()
                ? proxy(part, type, location)
                : part;
    }
}
