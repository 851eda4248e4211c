package dev.muster.grpcomm.bruck;

import dev.muster.grpcomm.Grpcomm;
import dev.muster.testkit.GrpcommContract;

class BruckGrpcommTest extends GrpcommContract {
    @Override
    protected Grpcomm component() {
        return new BruckGrpcomm();
    }
}
