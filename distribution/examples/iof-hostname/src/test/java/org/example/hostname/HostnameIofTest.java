package org.example.hostname;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.iof.Iof;
import dev.muster.iof.Output;
import dev.muster.testkit.IofContract;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class HostnameIofTest extends IofContract {
    @Override
    protected Iof component() {
        return new HostnameIof();
    }

    @Override
    protected Bytes delivered(Output.Channel channel) throws IOException {
        return Bytes.latin1(super.delivered(channel).toLatin1().replace("head: ", ""));
    }

    @Test
    void eachLineHasOneLabel() {
        machine().node().withParameter("iof_hostname_separator", "|");
        write(open(false), 0, Output.Channel.STDOUT, "one\ntwo\n");
        assertThat(machine().streams().output()).hasToString("head| one\nhead| two\n");
    }
}
