package dev.muster.dist;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Map;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.muster.installed.Shortcuts;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The changes to the start-up cache's copy of Felix 7.0.5, for savings that its configuration does not offer. Each must
 * save 5 ms of a start, and docs/internals/start-up.md has the figures. None changes how bundles are resolved or services found.
 */
enum FelixPatch {
    /** For a resource, the JDK looks through all of its modules, and then reads the jar's whole directory. */
    RESOURCES {
        @Override
        void applyTo(JarEditor jar) throws IOException {
            embed(jar, FELIX, "getFrameworkVersion", "org/apache/felix/framework/Felix.properties");
            embed(jar, SECURE_ACTION, "<clinit>", "org/apache/felix/framework/util/accessor.bytes");
            Map<String, String> defaults = forLinux(jar.text("default.properties"));
            jar.replace(UTIL, "<clinit>", calls("loadDefaultProperties"), code -> newProperties(code, defaults));
            // The joined jar declares no services.
            jar.replace(
                    "org/osgi/framework/FrameworkUtil",
                    "<clinit>",
                    calls("forEach"),
                    code -> code.pop().pop());
        }
    },

    /** Felix tries {@code sun.misc.Unsafe} and reflection for its URL handlers, which are off. Both are denied, but slowly. */
    UNSAFE {
        @Override
        void applyTo(JarEditor jar) {
            skip(jar, "org/apache/felix/framework/URLHandlersActivator", "start", CodeBuilder::return_);

            jar.replace(
                    SECURE_ACTION,
                    "getAccessor",
                    element -> element instanceof ConstantInstruction constant
                            && constant.constantValue() instanceof String text
                            && text.equals("sun.misc.Unsafe"),
                    code -> code.ldc("sun.misc.Absent"));
        }
    },

    /** Felix formats the JDK's version, for which it needs no locale's data. */
    LOCALE {
        @Override
        void applyTo(JarEditor jar) {
            MethodTypeDesc format = MethodTypeDesc.of(CD_String, CD_String, of(Object[].class));
            jar.replace(
                    UTIL,
                    "initializeJPMSEE",
                    calls("format"),
                    2,
                    code -> code.invokestatic(SHORTCUTS, "format", format));
        }
    },

    /** Felix lists the JDK's packages, which only plug-ins import. */
    MODULES {
        @Override
        void applyTo(JarEditor jar) {
            jar.replace(UTIL, "<clinit>", calls("calculateModulesMap"), CodeBuilder::aconst_null);
            jar.replace(
                    UTIL,
                    "initializeJPMS",
                    element -> element instanceof FieldInstruction field
                            && field.name().equalsString("MODULES_MAP"),
                    2,
                    code -> code.invokestatic(
                            ClassDesc.ofInternalName(UTIL), "calculateModulesMap", MethodTypeDesc.of(CD_Map)));
            skip(jar, UTIL, "initializeJPMS", code -> code.aconst_null().areturn());
        }
    },

    /** Felix writes the files from which it could be started again. Only plug-ins have other uses for its folder. */
    STORAGE {
        @Override
        void applyTo(JarEditor jar) {
            skip(jar, ARCHIVE, "initialize", CodeBuilder::return_);
            skip(jar, ARCHIVE, "setRevisionLocation", CodeBuilder::return_);
            skip(jar, ARCHIVE, "writeBundleInfo", CodeBuilder::return_);
            skip(jar, SECURE_ACTION, "mkdir", code -> code.iconst_1().ireturn());
            skip(jar, SECURE_ACTION, "mkdirs", code -> code.iconst_1().ireturn());
            skip(jar, FELIX, "handleJavaVersionChange", code -> code.iconst_0().ireturn());
            skip(jar, FELIX, "getNextId", FelixPatch::countInMemory);
        }
    },

    /** Felix copies all that it has read from a manifest, to share equal values. That saves memory among many bundles. */
    COPIES {
        @Override
        void applyTo(JarEditor jar) {
            // Each of ten lists goes through stream().map(copy).collect(toList()). Without those, the list itself
            // remains.
            jar.replace(
                    "org/apache/felix/framework/util/manifestparser/ManifestParser",
                    "<init>",
                    calls("stream")
                            .or(InvokeDynamicInstruction.class::isInstance)
                            .or(calls("map"))
                            .or(calls("toList"))
                            .or(calls("collect")),
                    50,
                    _ -> {});
        }
    },

    /** The JVM loads classes sooner from its boot class path, where they have no loader. Felix needs to find one. */
    BOOT {
        @Override
        void applyTo(JarEditor jar) {
            MethodTypeDesc loaderOf = MethodTypeDesc.of(of(ClassLoader.class), CD_Class);
            LOADER_CALLS.forEach((type, count) -> jar.replaceInClass(
                    type,
                    element -> element instanceof InvokeInstruction call
                            && call.owner().matches(CD_Class)
                            && call.name().equalsString("getClassLoader"),
                    count,
                    code -> code.invokestatic(SHORTCUTS, "loaderOf", loaderOf)));
        }
    };

    private static final String FELIX = "org/apache/felix/framework/Felix";
    private static final String UTIL = "org/apache/felix/framework/util/Util";
    private static final String SECURE_ACTION = "org/apache/felix/framework/util/SecureAction";
    private static final String ARCHIVE = "org/apache/felix/framework/cache/BundleArchive";
    private static final String EXTENSIONS = "org/apache/felix/framework/ExtensionManager";
    private static final ClassDesc SHORTCUTS = of(Shortcuts.class);

    /** How often each class asks a class for its loader. The other places serve URL handlers and a security manager. */
    private static final Map<String, Integer> LOADER_CALLS = Map.ofEntries(
            Map.entry(UTIL, 4),
            Map.entry(SECURE_ACTION, 1),
            Map.entry(EXTENSIONS, 4),
            Map.entry(EXTENSIONS + "$ExtensionManagerRevision", 3),
            Map.entry(EXTENSIONS + "$ExtensionManagerWiring", 4));

    /** Throws if Felix is not as the patch expects. */
    abstract void applyTo(JarEditor jar) throws IOException;

    static void applyAll(Map<String, byte[]> felix) throws IOException {
        for (FelixPatch patch : values()) {
            patch.applyTo(new JarEditor(felix));
        }
    }

    private static ClassDesc of(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }

    private static Predicate<CodeElement> calls(String method) {
        return element ->
                element instanceof InvokeInstruction call && call.name().equalsString(method);
    }

    private static void embed(JarEditor jar, String type, String method, String resource) {
        String content = jar.text(resource);
        jar.replace(
                type,
                method,
                calls("getResourceAsStream"),
                code -> code.pop()
                        .pop()
                        .ldc(content)
                        .invokestatic(SHORTCUTS, "stream", MethodTypeDesc.of(of(InputStream.class), CD_String)));
    }

    /** Most of the file is about Java 6 to 8 and other systems. */
    private static Map<String, String> forLinux(String file) throws IOException {
        Properties all = new Properties();
        all.load(new StringReader(file));
        Map<String, String> kept = new TreeMap<>();
        all.stringPropertyNames().forEach(key -> kept.put(key, all.getProperty(key)));
        kept.keySet().removeIf(key -> key.matches("jre-.*|ee(cap)?-1.*|felix.native.(?!.*(linux|x86-64)).*"));
        return kept;
    }

    private static void newProperties(CodeBuilder code, Map<String, String> content) {
        ClassDesc properties = of(Properties.class);
        code.new_(properties).dup().invokespecial(properties, INIT_NAME, MTD_void);
        content.forEach((key, value) -> code.dup()
                .ldc(key)
                .ldc(value)
                .invokevirtual(properties, "setProperty", MethodTypeDesc.of(CD_Object, CD_String, CD_String))
                .pop());
    }

    /** Has the method return at once in a run with no plug-in. */
    private static void skip(JarEditor jar, String type, String method, Consumer<CodeBuilder> leave) {
        jar.prepend(
                type,
                method,
                code -> code.invokestatic(SHORTCUTS, "isBuiltInOnly", MethodTypeDesc.of(CD_boolean))
                        .ifThen(leave::accept));
    }

    /** Without plug-ins, only one thread at a time installs bundles. */
    private static void countInMemory(CodeBuilder code) {
        ClassDesc felix = ClassDesc.ofInternalName(FELIX);
        code.aload(0)
                .dup()
                .getfield(felix, "m_nextId", CD_long)
                .dup2_x1()
                .lconst_1()
                .ladd();
        code.putfield(felix, "m_nextId", CD_long).lreturn();
    }
}
