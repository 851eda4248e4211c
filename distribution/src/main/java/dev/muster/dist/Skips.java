package dev.muster.dist;

import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_long;

import dev.muster.installed.Shortcuts;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Has the start-up cache's Felix skip what a run with no plug-in never uses: the files from which it could be started
 * again, the list of the JDK's packages, and its URL handlers. Each method here returns at once in such a run.
 */
final class Skips {
    private static final ClassDesc FELIX = ClassDesc.of("org.apache.felix.framework.Felix");
    private static final Map<String, Consumer<CodeBuilder>> RETURNS = Map.of(
            "BundleArchive.initialize", CodeBuilder::return_,
            "BundleArchive.setRevisionLocation", CodeBuilder::return_,
            "BundleArchive.writeBundleInfo", CodeBuilder::return_,
            "SecureAction.mkdir", code -> code.iconst_1().ireturn(),
            "SecureAction.mkdirs", code -> code.iconst_1().ireturn(),
            "Felix.handleJavaVersionChange", code -> code.iconst_0().ireturn(),
            "Felix.getNextId", Skips::countInMemory,
            "URLHandlersActivator.start", CodeBuilder::return_,
            "Util.initializeJPMS", code -> code.aconst_null().areturn());

    private Skips() {}

    /** Fails if the class lacks a method that is listed for it, as it may after an upgrade of Felix. */
    static ClassTransform in(ClassModel type) {
        String prefix = type.thisClass().asSymbol().displayName() + ".";
        ClassTransform all = ClassTransform.ACCEPT_ALL;
        for (Map.Entry<String, Consumer<CodeBuilder>> skip : RETURNS.entrySet()) {
            Predicate<MethodModel> named =
                    method -> skip.getKey().equals(prefix + method.methodName().stringValue());
            if (skip.getKey().startsWith(prefix) && type.methods().stream().noneMatch(named)) {
                throw new IllegalStateException("this Felix has no " + skip.getKey() + " to skip");
            }
            all = all.andThen(ClassTransform.transformingMethodBodies(named, new Guard(skip.getValue())));
        }
        return all;
    }

    /** Only the loop's thread installs bundles. */
    private static void countInMemory(CodeBuilder code) {
        code.aload(0)
                .dup()
                .getfield(FELIX, "m_nextId", CD_long)
                .dup2_x1()
                .lconst_1()
                .ladd();
        code.putfield(FELIX, "m_nextId", CD_long).lreturn();
    }

    private record Guard(Consumer<CodeBuilder> leave) implements CodeTransform {
        @Override
        public void atStart(CodeBuilder code) {
            code.invokestatic(ClassDesc.of(Shortcuts.class.getName()), "isBuiltInOnly", MethodTypeDesc.of(CD_boolean))
                    .ifThen(leave::accept);
        }

        @Override
        public void accept(CodeBuilder code, CodeElement element) {
            code.with(element);
        }
    }
}
