package dev.muster.itests.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.header.Parameters;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import dev.muster.core.Node;
import dev.muster.itests.osgi.InstalledBundle;
import java.io.Externalizable;
import java.io.ObjectInput;
import java.io.ObjectOutput;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Timer;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which bundle may use what, checked on the jars that are shipped. */
class LayoutTest {
    private static final List<InstalledBundle> BUNDLES = InstalledBundle.all();
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importLocations(BUNDLES.stream()
                    .map(bundle -> Location.of(bundle.jar().toUri()))
                    .toList());

    /** The components that call C through {@code posix}, and so may use what a third party may not. */
    private static final String CALLING_C = "odls-spawn|pmi-pmix";

    /** The components that wait for the system on threads of their own. */
    private static final String WITH_THREADS = CALLING_C + "|oob-tcp|ess-daemon|rmcast-udp";

    /** What also runs in the simulator, or in an application on a plain class path. */
    private static final String PORTABLE = "runtime|core|oob-tcp|(ess|routed|grpcomm|rmcast|errmgr)(-.*)?|pmi-pmi[12]";

    private static DescribedPredicate<JavaClass> in(String description, Predicate<InstalledBundle> which) {
        List<String> jars = BUNDLES.stream()
                .filter(which)
                .map(bundle -> "/" + bundle.jar().getFileName() + "!")
                .toList();
        assertThat(jars).as(description).isNotEmpty();
        return describe(
                "are in " + description,
                type -> type.getBaseComponentType()
                        .getSource()
                        .filter(source -> jars.stream().anyMatch(source.getUri().toString()::contains))
                        .isPresent());
    }

    private static DescribedPredicate<JavaClass> in(String namePattern) {
        return in(namePattern, bundle -> bundle.name().matches(namePattern));
    }

    private static DescribedPredicate<JavaClass> api() {
        return in("API bundles", InstalledBundle::isApi);
    }

    private static DescribedPredicate<JavaClass> outside(DescribedPredicate<JavaClass> allowed) {
        return resideInAnyPackage("dev.muster..").and(not(allowed));
    }

    private static void forbid(DescribedPredicate<JavaClass> users, DescribedPredicate<JavaClass> used) {
        noClasses().that(users).should().dependOnClassesThat(used).check(CLASSES);
    }

    static Stream<String> components() {
        return BUNDLES.stream().filter(InstalledBundle::isComponent).map(InstalledBundle::name);
    }

    @ParameterizedTest
    @MethodSource("components")
    void aComponentUsesOnlyThePackagesThatAThirdPartyMay(String name) {
        DescribedPredicate<JavaClass> own = in(name.matches(CALLING_C) ? name + "|posix" : name);
        forbid(in(name), outside(resideInAnyPackage(publicPackages()).or(own)));
    }

    private static String[] publicPackages() {
        return BUNDLES.stream()
                .filter(InstalledBundle::isApi)
                .flatMap(bundle -> new Parameters(bundle.headers().getValue("Export-Package")).entrySet().stream())
                .filter(export -> !export.getValue().containsKey("muster"))
                .map(Map.Entry::getKey)
                .toArray(String[]::new);
    }

    @Test
    void componentsUseTheTypedServices() {
        noClasses()
                .that(in(".*-.*").and(not(in(CALLING_C))))
                .should()
                .callMethod(Node.class, "facility", Class.class)
                .check(CLASSES);
    }

    @Test
    void onlyTheCommandLineParsesOptions() {
        forbid(not(in("cli")), resideInAnyPackage("org.apache.commons.cli.."));
    }

    @Test
    void theCommandLineRunsNoLoop() {
        forbid(in("cli"), assignableTo("dev.muster.core.Loop"));
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.muster.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void nothingElseUsesAComponent() {
        DescribedPredicate<JavaClass> components = in("components", InstalledBundle::isComponent);
        forbid(not(components), components);
    }

    @Test
    void apisUseOnlyCoreAndEachOther() {
        forbid(api(), outside(api()));
        forbid(in("core"), outside(in("core")));
    }

    @Test
    void onlyMcaAndTheBootCodeTouchOsgi() {
        forbid(not(in("mca|boot")), resideInAnyPackage("org.osgi.framework..", "org.apache.felix.."));
    }

    @Test
    void portableCodeMakesNoNativeCall() {
        forbid(in(PORTABLE).or(api()), resideInAnyPackage("java.lang.foreign..").or(in("posix")));
    }

    @Test
    void theRuntimeAndInnerComponentsOwnNoThread() {
        forbid(
                in("runtime|.*-.*").or(api()).and(not(in(WITH_THREADS))),
                assignableTo(Thread.class)
                        .or(assignableTo(Thread.Builder.class))
                        .or(assignableTo(ThreadFactory.class))
                        .or(assignableTo(Executor.class))
                        .or(assignableTo(Executors.class))
                        .or(assignableTo(Future.class))
                        .or(assignableTo(Timer.class)));
    }

    /** The start-up cache puts the bundles on the boot class path, from where such modules cannot be seen. */
    @Test
    void nothingUsesAModuleOfThePlatformLoader() {
        Set<String> hidden = ModuleLayer.boot().modules().stream()
                .filter(module -> module.getClassLoader() != null)
                .flatMap(module -> module.getPackages().stream())
                .collect(Collectors.toSet());
        assertThat(hidden).contains("java.net.http");
        forbid(in(".*"), describe("are in such a module", type -> hidden.contains(type.getPackageName())));
    }

    @Test
    void nothingUsesJavaSerialization() {
        forbid(
                in(".*"),
                assignableTo(ObjectInput.class)
                        .or(assignableTo(ObjectOutput.class))
                        .or(assignableTo(Externalizable.class)));
    }

    @Test
    void componentsExportNothing() {
        assertThat(BUNDLES)
                .filteredOn(InstalledBundle::isComponent)
                .isNotEmpty()
                .allSatisfy(bundle -> assertThat(bundle.headers().getValue("Export-Package"))
                        .as(bundle.name())
                        .isNull());
    }
}
