package dev.muster.server.node;

/** Finds only the JDK's classes. The platform's own loader also finds Muster's, when they are on the boot class path. */
final class JdkClassLoader extends ClassLoader {
    JdkClassLoader() {
        super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> found = super.loadClass(name, resolve);
        if (!found.getModule().isNamed()) {
            throw new ClassNotFoundException(name);
        }
        return found;
    }
}
