package dev.muster.topology;

import dev.muster.core.Refusal;
import dev.muster.rmaps.Topology;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads the XML of hwloc 1, 2 and 3. The topology has the CPUs and the memory that the XML allows. */
public final class HwlocXml {
    /** The largest machines take a few MiB. */
    public static final int MOST_BYTES = 16 << 20;

    private static final String REMEDY = "Write one on the compute node with 'lstopo-no-graphics --of xml FILE'.";

    private HwlocXml() {}

    /** Reads a file or a pipe, which may block. Or refuses. */
    public static Topology read(String file) {
        try (InputStream in = new FileInputStream(file)) {
            return parse(in.readNBytes(MOST_BYTES + 1), file);
        } catch (IOException e) {
            throw new Refusal("cannot read the topology file " + e.getMessage(), REMEDY);
        }
    }

    /** Returns the topology, or refuses in words that name the {@code source}. */
    public static Topology parse(byte[] xml, String source) {
        try {
            if (xml.length == 0 || xml.length > MOST_BYTES) {
                throw new IllegalArgumentException(xml.length == 0 ? "it is empty" : "it has more than 16 MiB");
            }
            Element root = parser().parse(new ByteArrayInputStream(xml)).getDocumentElement();
            return HwlocTree.read(new HwlocObject(root), versionOf(root));
        } catch (SAXException | IOException | IllegalArgumentException e) {
            String line = e instanceof SAXParseException at ? "line " + at.getLineNumber() + ": " : "";
            throw new Refusal(source + " is not a topology in hwloc's XML: " + line + e.getMessage(), REMEDY);
        }
    }

    private static int versionOf(Element root) {
        if (!root.getTagName().equals("topology")) {
            throw new IllegalArgumentException("it starts with <" + root.getTagName() + ">, and not <topology>");
        }
        String version = root.getAttribute("version");
        if (!version.matches("|[123]\\.\\d+")) {
            throw new IllegalArgumentException("its version is " + version + ", and Muster reads versions 1 to 3");
        }
        return version.isEmpty() ? 1 : version.charAt(0) - '0';
    }

    /** hwloc's files name a DTD. It is not read, and a file that refers to any other is refused. */
    private static DocumentBuilder parser() {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
            factory.setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "");
            factory.setAttribute("jdk.xml.maxElementDepth", "100");
            DocumentBuilder parser = factory.newDocumentBuilder();
            // The usual handler also prints each error.
            parser.setErrorHandler(new DefaultHandler());
            return parser;
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }
}
