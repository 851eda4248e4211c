package dev.muster.dialect.torchrun;

import dev.muster.dialect.Dialect;
import dev.muster.testkit.DialectContract;

/** The contract's tests are inherited. What lines mean is tested with the real options, in cli. */
class TorchrunDialectTest extends DialectContract {
    @Override
    protected Dialect component() {
        return new TorchrunDialect();
    }
}
