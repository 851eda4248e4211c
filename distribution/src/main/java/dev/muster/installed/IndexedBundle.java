package dev.muster.installed;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.mca.ComponentInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An entry of {@code lib/bundles.list}: a built-in bundle's jar, components and OSGi headers. The file is made with the
 * installation, so that a start opens no jar. Each text follows its length, so that a start searches none either.
 *
 * @param importsOthers whether it imports any of {@link BundleIndex#OTHER_PACKAGES}
 */
public record IndexedBundle(String jar, List<ComponentInfo> components, boolean importsOthers, Bytes encodedHeaders) {
    public static final String FILE = "lib/bundles.list";

    public static IndexedBundle of(
            String jar, List<ComponentInfo> components, boolean importsOthers, Map<String, String> headers) {
        WireWriter out = new WireWriter();
        headers.forEach((name, value) -> out.text(name).text(value));
        return new IndexedBundle(jar, components, importsOthers, out.toBytes());
    }

    public void write(WireWriter out) {
        out.text(jar)
                .list(
                        components,
                        (w, c) -> w.text(c.framework())
                                .text(c.name())
                                .number(c.priority())
                                .text(c.className())
                                .text(c.variable())
                                .list(c.watched(), WireWriter::text))
                .flag(importsOthers)
                .bytes(encodedHeaders);
    }

    static IndexedBundle read(WireReader in) {
        String jar = in.text();
        return new IndexedBundle(
                jar,
                in.list(r -> new ComponentInfo(
                        r.text(), r.text(), r.integer(), r.text(), jar, r.text(), r.list(WireReader::text))),
                in.flag(),
                in.bytes());
    }

    Map<String, String> headers(boolean forPlugins) {
        Map<String, String> headers = new HashMap<>();
        for (WireReader in = new WireReader(encodedHeaders); !in.atEnd(); ) {
            headers.put(in.text(), in.text());
        }
        if (!forPlugins) {
            // It has been read into the components, and no built-in bundle requires it.
            headers.remove("Provide-Capability");
        }
        return headers;
    }
}
