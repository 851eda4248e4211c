package dev.muster.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ops4j.pax.exam.CoreOptions.bundle;
import static org.ops4j.pax.exam.CoreOptions.frameworkProperty;
import static org.ops4j.pax.exam.CoreOptions.junitBundles;
import static org.ops4j.pax.exam.CoreOptions.systemPackages;
import static org.ops4j.pax.exam.CoreOptions.workingDirectory;

import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.itests.support.Muster;
import dev.muster.mca.BundleCatalog;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Framework;
import dev.muster.mca.PluginTrust;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.routed.Routed;
import dev.muster.runtime.Frameworks;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Dictionary;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.ProbeBuilder;
import org.ops4j.pax.exam.TestProbeBuilder;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.wiring.BundleWiring;
import org.slf4j.helpers.NOPLogger;

/**
 * The product shares one class path among its bundles, which would hide a false manifest. Here each has a class loader
 * of its own. The tests run inside Felix.
 */
@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class IsolatedBundlesTest {
    private static final String PLUGIN = "test.plugin";
    private static final String BUNDLE_COUNT = "test.bundles";

    @Inject
    BundleContext context;

    private List<Bundle> bundles;
    private BundleCatalog catalog;

    @Configuration
    public Option[] configuration() throws Exception {
        Path work = Muster.ROOT.resolve("itests/target/exam");
        List<Option> options = new ArrayList<>();
        for (InstalledBundle installed : InstalledBundle.all()) {
            // The boot code makes the framework, and is never in it.
            if (!installed.name().equals("boot")) {
                options.add(bundle(installed.jar().toUri().toString()).noStart());
            }
        }
        options.add(frameworkProperty(BUNDLE_COUNT).value(Integer.toString(options.size())));
        options.add(frameworkProperty(PLUGIN)
                .value(SamplePlugins.chain().buildInto(work).toString()));
        options.add(workingDirectory(work.resolve("felix").toString()));
        options.add(systemPackages(libraryPackages(), "org.assertj.core.api"));
        options.add(junitBundles());
        return options.toArray(Option[]::new);
    }

    /** As in the product, the system bundle exports the libraries. */
    private static String libraryPackages() throws IOException {
        try (InputStream index = Files.newInputStream(Muster.HOME.resolve("lib/bundles.index"))) {
            return new Manifest(index).getMainAttributes().getValue("Library-Packages");
        }
    }

    @ProbeBuilder
    public TestProbeBuilder probe(TestProbeBuilder probe) {
        return probe.setHeader(Constants.DYNAMICIMPORT_PACKAGE, "dev.muster.*;muster=internal,*");
    }

    @Before
    public void readTheManifests() throws BundleException {
        bundles = Stream.of(context.getBundles())
                .filter(bundle -> bundle.getSymbolicName().startsWith("dev.muster."))
                .toList();
        List<ComponentInfo> components = new ArrayList<>();
        for (Bundle bundle : bundles) {
            String header = bundle.getHeaders().get(Constants.PROVIDE_CAPABILITY);
            components.addAll(ComponentInfo.declaredIn(header == null ? "" : header, bundle.getLocation()));
        }
        Bundle mca = FrameworkUtil.getBundle(BundleCatalog.class);
        mca.start();
        catalog = new BundleCatalog(mca.getBundleContext(), components, _ -> List.of());
    }

    @After
    public void unregisterTheServices() throws BundleException {
        FrameworkUtil.getBundle(BundleCatalog.class).stop();
    }

    @Test
    public void everyBundleResolvesAndLinksAllItsClasses() throws Exception {
        assertThat(bundles).hasSize(Integer.parseInt(context.getProperty(BUNDLE_COUNT)));
        for (Bundle bundle : bundles) {
            bundle.start();
            Collection<String> files = bundle.adapt(BundleWiring.class)
                    .listResources(
                            "/", "*.class", BundleWiring.LISTRESOURCES_LOCAL | BundleWiring.LISTRESOURCES_RECURSE);
            assertThat(files).as(bundle.getSymbolicName()).isNotEmpty();
            for (String file : files) {
                Class<?> type = bundle.loadClass(file.replace(".class", "").replace('/', '.'));
                // Listing the methods links the class, and loads the types in their signatures.
                assertThat(type.getDeclaredMethods()).isNotNull();
                assertThat(FrameworkUtil.getBundle(type)).as(file).isSameAs(bundle);
            }
        }
    }

    @Test
    public void everyComponentIsAServiceUnderItsFrameworksInterface() throws Exception {
        assertThat(catalog.components().stream()
                        .filter(info -> !info.name().equals("sim"))
                        .map(info -> "dev.muster." + info.fullName()))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(bundles.stream()
                        .map(Bundle::getSymbolicName)
                        .filter(name -> name.contains("-"))
                        .toList());
        for (ComponentInfo info : catalog.components()) {
            Framework<?> own = Frameworks.ALL.stream()
                    .filter(framework -> framework.name().equals(info.framework()))
                    .findFirst()
                    .orElseThrow();
            ServiceReference<?>[] services =
                    context.getAllServiceReferences(own.type().getName(), "(name=%s)".formatted(info.name()));
            assertThat(services).as(info.fullName()).hasSize(1);
            ServiceReference<?> service = services[0];
            Object component = context.getService(service);
            assertThat(component).isSameAs(catalog.load(info));
            assertThat(FrameworkUtil.getBundle(component.getClass()).getLocation())
                    .isEqualTo(info.location());
            assertThat(service.getProperty(Constants.SERVICE_RANKING)).isEqualTo(info.priority());
            for (Framework<?> framework : Frameworks.ALL) {
                assertThat(framework.type().isInstance(component))
                        .as("%s is a %s", info.fullName(), framework.type())
                        .isEqualTo(framework.name().equals(info.framework()));
            }
        }
    }

    @Test
    public void theHighestPriorityIsSelected() {
        assertThat(selector("pmi", "").one(Frameworks.PMI).name()).isEqualTo("pmi1");
    }

    @Test
    public void selectionFollowsTheRegistry() {
        Selector selector = selector("routed", "");
        assertThat(selector.one(Frameworks.ROUTED).name()).isEqualTo("tree");

        Routed undeclared = (Routed) Proxy.newProxyInstance(
                Routed.class.getClassLoader(), new Class<?>[] {Routed.class}, (_, _, _) -> Optional.empty());
        ServiceRegistration<Routed> registration = context.registerService(Routed.class, undeclared, ranked(900));
        assertThat(selector.one(Frameworks.ROUTED).component()).isSameAs(undeclared);

        registration.setProperties(ranked(-1));
        assertThat(selector.one(Frameworks.ROUTED).name()).isEqualTo("tree");
        assertThat(namesOfRouted()).endsWith("undeclared");

        registration.unregister();
        assertThat(namesOfRouted()).doesNotContain("undeclared");
    }

    private static Dictionary<String, Object> ranked(int ranking) {
        return FrameworkUtil.asDictionary(Map.of("name", "undeclared", Constants.SERVICE_RANKING, ranking));
    }

    private List<String> namesOfRouted() {
        return catalog.ranked("routed").stream().map(ComponentInfo::name).toList();
    }

    @Test
    public void namesSelectInTheirOrder() {
        assertThat(selector("pmi", "pmi2,pmi1").all(Frameworks.PMI).stream()
                        .map(chosen -> bundleOf(chosen.component())))
                .containsExactly("dev.muster.pmi-pmi2", "dev.muster.pmi-pmi1");
    }

    @Test
    public void anExclusionLeavesTheNextInPriority() {
        assertThat(selector("pmi", "^pmi1").one(Frameworks.PMI).name()).isEqualTo("pmi2");
    }

    @Test
    public void aBundleBuiltOutsideTakesOverAFramework() {
        assertThat(selector("routed", "").one(Frameworks.ROUTED).name()).isEqualTo("tree");

        List<String> warnings = new ArrayList<>();
        Path jar = Path.of(context.getProperty(PLUGIN));
        catalog.addPlugins(List.of(jar), new PluginTrust(jar), warnings::add);

        assertThat(namesOfRouted()).startsWith("chain");
        assertThat(context.getBundle("reference:file:" + jar))
                .as("the bundle before its service is used")
                .isNull();

        Routed routed = selector("routed", "").one(Frameworks.ROUTED).component();
        assertThat(context.getBundle("reference:file:" + jar).getState()).isEqualTo(Bundle.ACTIVE);
        assertThat(warnings).isEmpty();
        assertThat(bundleOf(routed.open(node(), 9))).isEqualTo("org.example.chain");
        assertThat(routed.open(node(), 9).parent(7)).isEqualTo(6);
        assertThat(selector("routed", "^chain").one(Frameworks.ROUTED).name()).isEqualTo("tree");
    }

    private static String bundleOf(Object component) {
        return FrameworkUtil.getBundle(component.getClass()).getSymbolicName();
    }

    private Selector selector(String framework, String selection) {
        Settings settings = new Settings();
        settings.set(framework, selection, "the test");
        return new Selector(catalog, settings, node());
    }

    private static Node node() {
        return (Node) Proxy.newProxyInstance(
                Node.class.getClassLoader(), new Class<?>[] {Node.class}, (_, method, _) -> switch (method.getName()) {
                    case "log" -> NOPLogger.NOP_LOGGER;
                    case "self" -> ProcessName.daemon(0);
                    default -> throw new UnsupportedOperationException(method.getName());
                });
    }
}
