package dev.muster.compress;

import dev.muster.core.Component;
import dev.muster.core.Node;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.osgi.annotation.versioning.ConsumerType;

/** Packs each file of a snapshot on its own. Its methods run on threads that may block, several at a time. */
@ConsumerType
public interface Compress extends Component {
    String FRAMEWORK = "compress";

    /** The name of the component that leaves files as they are. It is the default. */
    String NONE = "none";

    /** The component's name, which a snapshot records so that a restart can find it. */
    String name();

    /** Returns a stream that packs into {@code packed}. Closing it writes the last bytes and closes {@code packed}. */
    OutputStream pack(Node node, OutputStream packed) throws IOException;

    /** Returns the original bytes, or throws if {@code packed} is cut short. Closing it closes {@code packed}. */
    InputStream unpack(InputStream packed) throws IOException;
}
