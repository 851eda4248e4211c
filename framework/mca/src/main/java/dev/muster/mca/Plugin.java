package dev.muster.mca;

import dev.muster.core.Refusal;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.osgi.framework.Constants;

/**
 * A third party's jar, as the head found it.
 *
 * @param identity its symbolic name and version
 * @param checksum tells two builds of one version apart
 * @param capabilities its {@code Provide-Capability} header
 * @param problem why it cannot be used, or empty
 */
public record Plugin(String jar, String identity, long checksum, String capabilities, String problem) {
    static final String LOCATION_PREFIX = "reference:file:";

    /** Reads the jar. What is wrong with it becomes its problem. */
    public static Plugin at(String jar) {
        try (JarFile file = new JarFile(jar);
                CheckedInputStream content = new CheckedInputStream(new FileInputStream(jar), new CRC32())) {
            Attributes headers = Objects.requireNonNullElse(file.getManifest(), new Manifest())
                    .getMainAttributes();
            String name = headers.getValue(Constants.BUNDLE_SYMBOLICNAME);
            if (name == null) {
                return new Plugin(jar, "", 0, "", "it is no OSGi bundle; build it with bnd");
            }
            content.transferTo(OutputStream.nullOutputStream());
            return new Plugin(
                    jar,
                    name.split(";", -1)[0] + " "
                            + Objects.requireNonNullElse(headers.getValue(Constants.BUNDLE_VERSION), "0"),
                    content.getChecksum().getValue(),
                    Objects.requireNonNullElse(headers.getValue(Constants.PROVIDE_CAPABILITY), ""),
                    "");
        } catch (IOException e) {
            return new Plugin(jar, "", 0, "", "it cannot be read as a jar: " + e.getMessage());
        }
    }

    /** Felix decodes it as a URL. */
    String location() {
        return LOCATION_PREFIX + jar.replace("%", "%25");
    }

    public List<ComponentInfo> components() {
        return ComponentInfo.declaredIn(capabilities, location());
    }

    public Plugin with(String problem) {
        return new Plugin(jar, identity, checksum, capabilities, problem);
    }

    /** Returns the same plug-in at another path. */
    public Plugin movedTo(String path) {
        return new Plugin(path, identity, checksum, capabilities, problem);
    }

    public String whyLeftOut() {
        return "the plug-in " + jar + " is left out: " + problem;
    }

    /** Refuses unless this host has the head's jar, where no other user can change it. */
    void requireSameHere(PluginTrust trust) {
        String remedy = "Put the same jar at the same path on every host.";
        if (!new File(jar).exists()) {
            throw new Refusal("this host lacks the plug-in " + jar + " (" + identity + ")", remedy);
        }
        trust.require(Path.of(jar));
        Plugin here = at(jar);
        if (!here.problem.isEmpty()) {
            throw new Refusal("the plug-in " + jar + " is damaged on this host: " + here.problem, remedy);
        }
        if (here.checksum != checksum) {
            String difference = here.identity.equals(identity)
                    ? "another build of " + identity + " than the head"
                    : here.identity + ", and the head has " + identity;
            throw new Refusal("in the plug-in " + jar + " this host has " + difference, remedy);
        }
    }
}
