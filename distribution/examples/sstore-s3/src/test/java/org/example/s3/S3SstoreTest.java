package org.example.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.sstore.SnapshotRepository;
import dev.muster.sstore.Sstore;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.UrlSstoreContract;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3SstoreTest extends UrlSstoreContract {
    @AutoClose
    private final FakeS3 service = new FakeS3();

    private String location = "s3://bucket/some/job";
    private Path keys;

    S3SstoreTest() throws IOException {}

    @BeforeEach
    void writeKeys(@TempDir Path folder) throws IOException {
        keys = Files.writeString(folder.resolve("keys"), "aws_access_key_id = a\naws_secret_access_key = b\n");
    }

    @Override
    protected Sstore component() {
        return new S3Sstore();
    }

    @Override
    protected URI location() {
        return URI.create(location);
    }

    @Override
    protected void configure(TestNode node) {
        node.withParameter("sstore_s3_endpoint", service.endpoint())
                .withParameter("sstore_s3_credentials", keys.toString());
    }

    @Test
    void listsEveryPageAtTheRootOfABucketToo() throws IOException {
        location = "s3://bucket";
        SnapshotRepository job = beginJob();
        for (int number = 1; number <= 5; number++) {
            job.commit(store(number, new byte[1]));
        }
        assertThat(job.list()).hasSize(5);
    }

    @Test
    void aMissingBucketIsNotAnEmptyOne() {
        location = "s3://other/job";
        assertThatThrownBy(() -> repository().list()).hasMessageContaining("NoSuchBucket");
    }

    @Test
    void refusesAFileWithoutBothKeysAndQuotesNoneOfIt() throws IOException {
        Files.writeString(keys, "aws_secret_access_key = hidden\n");
        assertThatThrownBy(this::repository)
                .hasMessageContaining("aws_access_key_id")
                .hasMessageNotContaining("hidden");
    }
}
