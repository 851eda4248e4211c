package dev.muster.iof;

import dev.muster.core.Component;
import dev.muster.core.Node;
import org.osgi.annotation.versioning.ConsumerType;

/** A place for the ranks' output, on the head. All that are asked for get all of it. */
@ConsumerType
public interface Iof extends Component {
    String FRAMEWORK = "iof";

    /** Called before any rank starts. It may refuse. */
    Sink open(Node node, OutputRequest request, Sink.Listener listener);
}
