package dev.muster.sstore.central;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Sstore;
import dev.muster.testkit.SstoreContract;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class CentralSstoreTest extends SstoreContract {
    @Override
    protected Sstore component() {
        return new CentralSstore();
    }

    @Test
    void storesByARenameAndSendsNothing() throws IOException {
        Object inode = Files.getAttribute(Files.writeString(save(2, RANK).resolve("state"), "x"), "unix:ino");
        nodes().store(2, RANK, 1);
        assertThat(Files.getAttribute(workspace().resolve(SavedRank.partName(RANK, 1) + "/state"), "unix:ino"))
                .isEqualTo(inode);
        assertThat(nodes().network.hops()).isEmpty();
    }
}
