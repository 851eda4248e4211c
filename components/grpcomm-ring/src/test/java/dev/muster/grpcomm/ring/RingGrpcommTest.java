package dev.muster.grpcomm.ring;

import dev.muster.grpcomm.Grpcomm;
import dev.muster.testkit.GrpcommContract;

class RingGrpcommTest extends GrpcommContract {
    @Override
    protected Grpcomm component() {
        return new RingGrpcomm();
    }
}
