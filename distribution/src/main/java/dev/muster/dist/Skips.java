package dev.muster.dist;

import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_long;

import dev.muster.boot.Shortcuts;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Map;
import java.util.function.Consumer;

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
            "Felix.handleJavaVersionChange", code -> code.iconst_0().ireturn(),
            "Felix.getNextId", Skips::countInMemory,
            "URLHandlersActivator.start", CodeBuilder::return_,
            "Util.initializeJPMS", code -> code.aconst_null().areturn());

    private Skips() {}

    static ClassTransform in(ClassDesc type) {
        ClassTransform all = ClassTransform.ACCEPT_ALL;
        for (Map.Entry<String, Consumer<CodeBuilder>> skip : RETURNS.entrySet()) {
            all = all.andThen(ClassTransform.transformingMethodBodies(
                    method -> skip.getKey()
                            .equals(type.displayName() + "."
                                    + method.methodName().stringValue()),
                    new Guard(skip.getValue())));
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
