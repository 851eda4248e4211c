package dev.muster.dist;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Changes methods among the entries of a jar. An edit throws unless it finds exactly what it expects. */
final class JarEditor {
    private final Map<String, byte[]> entries;

    JarEditor(Map<String, byte[]> entries) {
        this.entries = entries;
    }

    /** Returns an entry with one character for each byte. */
    String text(String name) {
        return new String(entry(name), ISO_8859_1);
    }

    void replace(String type, String method, Predicate<CodeElement> old, Consumer<CodeBuilder> replacement) {
        replace(type, method, old, 1, replacement);
    }

    void replace(String type, String method, Predicate<CodeElement> old, int count, Consumer<CodeBuilder> replacement) {
        MethodModel _ = only(type, method);
        replace(type, named(method), type + "." + method, old, count, replacement);
    }

    /** Like {@link #replace}, in all of a class's methods. */
    void replaceInClass(String type, Predicate<CodeElement> old, int count, Consumer<CodeBuilder> replacement) {
        replace(type, method -> code(method).anyMatch(old), type, old, count, replacement);
    }

    private void replace(
            String type,
            Predicate<MethodModel> methods,
            String place,
            Predicate<CodeElement> old,
            int count,
            Consumer<CodeBuilder> replacement) {
        long found = parse(type).methods().stream()
                .filter(methods)
                .flatMap(JarEditor::code)
                .filter(old)
                .count();
        if (found != count) {
            throw mismatch(place + " has the code to replace " + found + " times, not " + count);
        }
        transform(type, methods, (code, element) -> {
            if (old.test(element)) {
                replacement.accept(code);
            } else {
                code.with(element);
            }
        });
    }

    private static Stream<CodeElement> code(MethodModel method) {
        return method.code().stream().flatMap(CodeModel::elementStream);
    }

    void prepend(String type, String method, Consumer<CodeBuilder> start) {
        MethodModel _ = only(type, method);
        transform(type, named(method), new CodeTransform() {
            @Override
            public void atStart(CodeBuilder code) {
                start.accept(code);
            }

            @Override
            public void accept(CodeBuilder code, CodeElement element) {
                code.with(element);
            }
        });
    }

    private void transform(String type, Predicate<MethodModel> methods, CodeTransform change) {
        byte[] changed =
                ClassFile.of().transformClass(parse(type), ClassTransform.transformingMethodBodies(methods, change));
        // The JVM does not verify what is on its boot class path.
        List<VerifyError> errors = ClassFile.of().verify(changed);
        if (!errors.isEmpty()) {
            throw mismatch(type + " is no longer valid: " + errors.getFirst().getMessage());
        }
        entries.put(type + ".class", changed);
    }

    private MethodModel only(String type, String method) {
        List<MethodModel> found =
                parse(type).methods().stream().filter(named(method)).toList();
        if (found.size() != 1) {
            throw mismatch(type + " has " + found.size() + " methods called " + method);
        }
        return found.getFirst();
    }

    private static Predicate<MethodModel> named(String name) {
        return method -> method.methodName().equalsString(name);
    }

    private ClassModel parse(String type) {
        return ClassFile.of().parse(entry(type + ".class"));
    }

    private byte[] entry(String name) {
        byte[] content = entries.get(name);
        if (content == null) {
            throw mismatch("there is no " + name);
        }
        return content;
    }

    private static IllegalStateException mismatch(String reason) {
        return new IllegalStateException("a patch no longer matches: " + reason);
    }
}
