package dev.muster.dist;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Refusal;
import dev.muster.installed.InstalledBundles;
import dev.muster.mca.BundleCatalog;
import dev.muster.mca.Catalog;
import dev.muster.mca.PluginTrust;
import dev.muster.server.node.Product;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Makes an installation, its start-up cache and its archive from a site file. */
public final class Distribution {
    /** What the boot code needs, which is no bundle and so has no say in the resolution. */
    private static final List<String> INDISPENSABLE = List.of(LibFolder.FELIX, "dev.muster.cli", "dev.muster.sim");

    private final Parts parts;
    private final Site site;
    private final Staging staging;
    private final Path home;

    /** The jars that Felix sees, with what refusals call them. */
    private final Map<Path, String> bundles = new LinkedHashMap<>();

    private final List<Path> plugins = new ArrayList<>();

    private Distribution(Parts parts, Site site, Staging staging) {
        this.parts = parts;
        this.site = site;
        this.staging = staging;
        this.home = staging.home();
    }

    /** Builds from the parts of an installation, and returns the archive. */
    public static Path build(Product from, Path siteFile, Path folder, boolean jlink, Consumer<String> warn) {
        try {
            if (Files.exists(folder) && Files.isSameFile(folder, from.home())) {
                throw new Refusal(folder + " is the installation that is running", "Choose another folder with -o.");
            }
            return build(Parts.ofInstallation(from.home(), from.version()), siteFile, folder, jlink, warn);
        } catch (IOException e) {
            throw new Refusal(
                    "cannot make " + folder + ": " + e.getMessage()
                            + (e instanceof AccessDeniedException ? ": Permission denied" : "")
                            + (e instanceof NoSuchFileException ? ": No such file" : ""),
                    "Check that you may write beside it, that there is room, and that this installation is whole.");
        }
    }

    static Path build(Parts parts, Path siteFile, Path folder, boolean jlink, Consumer<String> warn)
            throws IOException {
        Site site = SiteFile.read(siteFile);
        List<String> builtIn =
                Features.bundlesOf(site, parts.features(), parts.bundles().keySet());
        for (String name : INDISPENSABLE) {
            if (!builtIn.contains(name)) {
                throw new Refusal("Muster cannot do without the bundle " + name, "Do not leave it out.");
            }
        }
        boolean withRuntime = jlink || site.jlink();
        if (withRuntime) {
            LinkedRuntime.check(site);
        }
        try (Staging staging = new Staging(folder, parts.version())) {
            new Distribution(parts, site, staging).make(builtIn, withRuntime, warn);
            return staging.publish();
        }
    }

    private void make(List<String> builtIn, boolean withRuntime, Consumer<String> warn) throws IOException {
        parts.copyFilesTo(home);
        LibFolder library = new LibFolder(home, parts.version());
        library.addBootJar(parts.bootJar());
        for (String name : builtIn) {
            Path jar = requireNonNull(parts.bundles().get(name));
            library.addBundle(jar);
            if (name.startsWith(LibFolder.OWN)) {
                bundles.put(jar, name);
            }
        }
        for (Site.Entry extra : site.bundles()) {
            addPlugin(extra);
        }
        ComponentCheck.run(bundles);
        ResolveCheck.run(bundles, library.libraryPackages(), staging.newFolder());
        library.finish();
        Catalog catalog = loadedCatalog();
        SiteParameters.check(site, catalog);
        SiteParameters.write(site, home);
        DialectCommands.write(catalog, home);
        if (withRuntime) {
            LinkedRuntime.addTo(
                    home,
                    site,
                    Stream.concat(library.jars().stream(), plugins.stream()).toList(),
                    staging.newFolder());
        }
        shareWithAllUsers();
        try {
            Tool.run(home, List.of(home.resolve("libexec/make-cache").toString()));
        } catch (Refusal e) {
            warn.accept("the jobs that make the start-up cache failed, so this Muster starts slowly,"
                    + " and may not run such jobs at all: " + e.getMessage());
        }
        Inventory.write(home);
        shareWithAllUsers();
    }

    private void addPlugin(Site.Entry extra) throws IOException {
        Path jar = extra.path();
        if (!Files.isRegularFile(jar)) {
            throw extra.line()
                    .refusal(
                            "there is no file " + jar,
                            "A path is relative to the site file, and commas separate paths.");
        }
        try {
            if (LibFolder.symbolicName(LibFolder.headers(jar)).isEmpty()) {
                throw extra.line().refusal(jar + " is no OSGi bundle", "Build it with bnd.");
            }
        } catch (IOException e) {
            throw extra.line().refusal(jar + " cannot be read as a jar: " + e.getMessage(), "Build or fetch it again.");
        }
        Path copy =
                home.resolve("plugins").resolve(jar.getFileName().toString().replaceFirst("(?i)(\\.jar)?$", ".jar"));
        if (Files.exists(copy)) {
            throw extra.line()
                    .refusal("two bundles are called " + copy.getFileName(), "Name each once, or rename one.");
        }
        plugins.add(Files.copy(jar, copy));
        bundles.put(copy, jar.toString());
    }

    /** The new installation's components, as a run would have them. The built-in classes are on this class path too. */
    private Catalog loadedCatalog() throws IOException {
        shareWithAllUsers();
        Path storage = staging.newFolder();
        BundleCatalog catalog = new InstalledBundles(home).start(() -> storage, !plugins.isEmpty());
        try {
            if (!plugins.isEmpty()) {
                catalog.addPlugins(plugins, new PluginTrust(home), problem -> {
                    throw new Refusal(problem, "Mend it, or take it off the site's bundles.");
                });
            }
            List.copyOf(catalog.components()).forEach(catalog::load);
        } catch (Refusal e) {
            String message = e.getMessage();
            for (Path plugin : plugins) {
                message = message.replace(plugin.toString(), requireNonNull(bundles.get(plugin)));
            }
            throw new Refusal("a bundle of this site does not work:", message);
        }
        return catalog;
    }

    /** Whatever the builder's umask: all may read an installation, and only its owner may change it. */
    private void shareWithAllUsers() throws IOException {
        Tool.run(home.resolve(".."), List.of("chmod", "-R", "u+w,a+rX,go-w", "."));
    }
}
