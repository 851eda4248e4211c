package dev.muster.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.installed.Shortcuts;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.MethodModel;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.felix.framework.Felix;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/** Starts Felix with and without each patch, in a class loader that notes what is asked of it. */
class FelixPatchTest {
    private static final String JUNIT_JAR =
            "reference:" + Test.class.getProtectionDomain().getCodeSource().getLocation();

    @TempDir
    Path folder;

    private final List<Framework> started = new ArrayList<>();

    private static final class Watched extends ClassLoader {
        final Set<String> requests = ConcurrentHashMap.newKeySet();
        private final Map<String, byte[]> entries;

        Watched(Map<String, byte[]> entries) {
            super(FelixPatchTest.class.getClassLoader());
            this.entries = entries;
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            requests.add(name);
            if (!name.startsWith("org.apache.felix.") && !name.startsWith("org.osgi.framework.FrameworkUtil")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            byte[] code = entries.get(name.replace('.', '/') + ".class");
            return loaded != null ? loaded : defineClass(name, code, 0, code.length);
        }

        @Override
        public URL getResource(String name) {
            requests.add("resource " + name);
            return super.getResource(name);
        }

        @Override
        public Enumeration<URL> getResources(String name) throws IOException {
            requests.add("resource " + name);
            return super.getResources(name);
        }
    }

    private static Map<String, byte[]> felix(FelixPatch... patches) throws Exception {
        Map<String, byte[]> entries = JoinedJar.entries(Path.of(
                Felix.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
        for (FelixPatch patch : patches) {
            patch.applyTo(new JarEditor(entries));
        }
        return entries;
    }

    private Framework start(Watched loader) throws Exception {
        Map<String, String> configuration = new HashMap<>();
        configuration.put(Constants.FRAMEWORK_STORAGE, folder + "/felix" + started.size());
        configuration.put("felix.cache.locking", "false");
        configuration.put("felix.service.urlhandlers", "false");
        Framework felix = (Framework) loader.loadClass(Felix.class.getName())
                .getConstructor(Map.class)
                .newInstance(configuration);
        felix.init();
        started.add(felix);
        return felix;
    }

    private Set<String> requestsOf(FelixPatch... patches) throws Exception {
        Watched loader = new Watched(felix(patches));
        start(loader);
        // Stopping makes further requests.
        return Set.copyOf(loader.requests);
    }

    @AfterEach
    void stop() throws Exception {
        for (Framework felix : started) {
            felix.stop();
            felix.waitForStop(0);
        }
        Shortcuts.setBuiltInOnly(false);
    }

    @ParameterizedTest
    @EnumSource
    void aFelixThatLacksWhatAPatchChangesFailsTheBuild(FelixPatch patch) throws Exception {
        Map<String, byte[]> stock = felix();
        Map<String, byte[]> patched = felix(patch);
        List<String> changed = stock.keySet().stream()
                .filter(name -> !Arrays.equals(stock.get(name), patched.get(name)))
                .toList();
        assertThat(changed).isNotEmpty();
        for (String name : changed) {
            Map<String, byte[]> other = new HashMap<>(stock);
            ClassTransform empty = ClassTransform.dropping(part -> part instanceof MethodModel);
            other.put(name, ClassFile.of().transformClass(ClassFile.of().parse(stock.get(name)), empty));
            assertThatThrownBy(() -> patch.applyTo(new JarEditor(other))).hasMessageContaining("no longer matches");
        }
    }

    @Test
    void soDoesAMethodWhoseCodeHasChanged() throws Exception {
        JarEditor changed = new JarEditor(felix(FelixPatch.UNSAFE));
        assertThatThrownBy(() -> FelixPatch.UNSAFE.applyTo(changed))
                .hasMessageContaining("getAccessor has the code to replace 0 times, not 1");
    }

    @Test
    void plugInsAreOfferedWhatStockFelixOffers() throws Exception {
        assertThat(offersOf(start(new Watched(felix(FelixPatch.values())))))
                .containsExactlyInAnyOrderElementsOf(offersOf(start(new Watched(felix()))))
                .anyMatch(offer -> offer.startsWith("javax.xml;"))
                .anyMatch(offer -> offer.contains("JavaSE"));
    }

    private static List<String> offersOf(Framework felix) {
        return Stream.of(Constants.EXPORT_PACKAGE, Constants.PROVIDE_CAPABILITY, Constants.BUNDLE_VERSION)
                .flatMap(header -> Stream.of(felix.getHeaders().get(header).split(",", -1)))
                .map(String::strip)
                .toList();
    }

    @Test
    void noResourceIsLookedFor() throws Exception {
        System.setProperty("felix.extensions.disable", "true");
        try {
            assertThat(requestsOf()).contains("resource default.properties");
            assertThat(requestsOf(FelixPatch.RESOURCES)).noneMatch(request -> request.startsWith("resource "));
        } finally {
            System.clearProperty("felix.extensions.disable");
        }
    }

    @Test
    void unsafeIsNotLoaded() throws Exception {
        assertThat(requestsOf()).contains("sun.misc.Unsafe");
        assertThat(requestsOf(FelixPatch.UNSAFE)).doesNotContain("sun.misc.Unsafe");
    }

    @Test
    void theVersionOfJavaIsWrittenWithoutTheLocalesDigits() throws Exception {
        Locale before = Locale.getDefault(Locale.Category.FORMAT);
        Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("th-TH-u-nu-thai"));
        try {
            assertThat(start(new Watched(felix(FelixPatch.LOCALE))).getHeaders().get(Constants.EXPORT_PACKAGE))
                    .contains("JavaSE_0" + Runtime.version().feature());
        } finally {
            Locale.setDefault(Locale.Category.FORMAT, before);
        }
    }

    @Test
    void theModulesAreListedOnlyForPlugIns() throws Exception {
        assertThat(requestsOf(FelixPatch.MODULES)).contains("java.lang.ModuleLayer");
        Shortcuts.setBuiltInOnly(true);
        assertThat(requestsOf(FelixPatch.MODULES)).doesNotContain("java.lang.ModuleLayer");
    }

    @Test
    void aManifestIsReadAsBeforeButNotCopied() throws Exception {
        List<BundleRequirement> stock = requirementsOfJUnit(felix());
        List<BundleRequirement> patched = requirementsOfJUnit(felix(FelixPatch.COPIES));
        assertThat(patched)
                .extracting(BundleRequirement::getDirectives, BundleRequirement::getNamespace)
                .isNotEmpty()
                .containsExactlyElementsOf(stock.stream()
                        .map(each -> tuple(each.getDirectives(), each.getNamespace()))
                        .toList());
        // Felix interns the texts of a copy.
        String filter = stock.getFirst().getDirectives().get("filter");
        assertThat(filter).isSameAs(filter.intern());
        assertThat(patched.getFirst().getDirectives().get("filter")).isNotSameAs(filter);
    }

    private List<BundleRequirement> requirementsOfJUnit(Map<String, byte[]> felix) throws Exception {
        return start(new Watched(felix))
                .getBundleContext()
                .installBundle(JUNIT_JAR)
                .adapt(BundleRevision.class)
                .getDeclaredRequirements(null);
    }

    @Test
    void filesAreWrittenOnlyForPlugIns() throws Exception {
        start(new Watched(felix(FelixPatch.STORAGE))).getBundleContext().installBundle(JUNIT_JAR);
        assertThat(folder.resolve("felix0/bundle1")).isNotEmptyDirectory();

        Shortcuts.setBuiltInOnly(true);
        Bundle bundle =
                start(new Watched(felix(FelixPatch.STORAGE))).getBundleContext().installBundle(JUNIT_JAR);
        assertThat(bundle.getBundleId()).isOne();
        assertThat(folder.resolve("felix1")).doesNotExist();
    }
}
