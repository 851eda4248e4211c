package dev.muster.dist;

import static java.lang.constant.ConstantDescs.CD_Map;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.muster.installed.Shortcuts;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Properties;
import java.util.Set;
import java.util.zip.ZipFile;

/**
 * Takes slow questions to the JDK out of a few classes in the start-up cache. Each gets the answer that it would have got,
 * so Felix installs, resolves and serves bundles as it does from its own jar.
 */
final class Rewrites implements CodeTransform {
    static final Set<String> CLASSES = Set.of(
            "dev/muster/oob/tcp/Handshake.class",
            "dev/muster/posix/Guardian.class",
            "org/apache/felix/framework/URLHandlersActivator.class",
            "org/apache/felix/framework/cache/BundleArchive.class",
            "org/apache/felix/framework/Felix.class",
            "org/apache/felix/framework/util/SecureAction.class",
            "org/apache/felix/framework/util/Util.class",
            "org/osgi/framework/FrameworkUtil.class");

    private static final ClassDesc SHORTCUTS = ClassDesc.of(Shortcuts.class.getName());

    private final ZipFile jar;
    private final ClassModel type;
    private String lastText = "";

    private Rewrites(ZipFile jar, ClassModel type) {
        this.jar = jar;
        this.type = type;
    }

    static byte[] apply(ZipFile jar, byte[] classFile) {
        ClassModel type = ClassFile.of().parse(classFile);
        return ClassFile.of()
                .transformClass(
                        type,
                        ClassTransform.transformingMethodBodies(new Rewrites(jar, type))
                                .andThen(Skips.in(type)));
    }

    @Override
    public void accept(CodeBuilder code, CodeElement element) {
        if (element instanceof InvokeInstruction call) {
            invoke(code, call);
        } else if (element instanceof ConstantInstruction constant && constant.constantValue() instanceof String text) {
            lastText = text;
            // Felix tries this for its URL handlers, which are off. The launcher denies it, but slowly.
            code.ldc(text.equals("sun.misc.Unsafe") ? "sun.misc.Absent" : text);
        } else if (element instanceof FieldInstruction field
                && field.opcode() == Opcode.GETSTATIC
                && field.name().equalsString("MODULES_MAP")) {
            code.invokestatic(type.thisClass().asSymbol(), "calculateModulesMap", MethodTypeDesc.of(CD_Map));
        } else {
            code.with(element);
        }
    }

    private void invoke(CodeBuilder code, InvokeInstruction call) {
        String owner = call.owner().asSymbol().displayName();
        switch (owner + "." + call.name().stringValue() + "/"
                + call.typeSymbol().parameterCount()) {
            // A class loader looks through every module of the JDK, and then reads the jar's whole directory.
            case "Class.getResourceAsStream/1" -> constant(code.pop().pop(), "stream", resource(lastText), call);
            case "Util.loadDefaultProperties/0" -> constant(code, "properties", defaultsOfLinux(), call);
            // The joined jar declares no services.
            case "ServiceLoader.forEach/1" -> code.pop().pop();
            // The list of the JDK's packages is made where it is read.
            case "Util.calculateModulesMap/0" -> code.aconst_null();
            // Felix formats the JDK's version, for which it needs no locale's data.
            case "String.format/2" -> code.invokestatic(SHORTCUTS, "format", call.typeSymbol());
            case "Mac.getInstance/1" -> code.invokestatic(SHORTCUTS, "mac", call.typeSymbol());
            default -> code.with(call);
        }
    }

    private static void constant(CodeBuilder code, String shortcut, String content, InvokeInstruction replaced) {
        code.ldc(content)
                .invokestatic(
                        SHORTCUTS,
                        shortcut,
                        MethodTypeDesc.of(replaced.typeSymbol().returnType(), CD_String));
    }

    /** Most of the file is about Java 6 to 8 and other systems. */
    private String defaultsOfLinux() {
        try {
            Properties defaults = Shortcuts.properties(read("default.properties"));
            defaults.keySet()
                    .removeIf(key -> key.toString().matches("jre-.*|ee(cap)?-1.*|felix.native.(?!.*(linux|x86-64)).*"));
            StringWriter trimmed = new StringWriter();
            defaults.store(trimmed, null);
            return trimmed.toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String resource(String name) {
        return read(type.thisClass().asSymbol().packageName().replace('.', '/') + "/" + name);
    }

    private String read(String name) {
        try (InputStream in = jar.getInputStream(requireNonNull(jar.getEntry(name), name))) {
            return new String(in.readAllBytes(), ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
