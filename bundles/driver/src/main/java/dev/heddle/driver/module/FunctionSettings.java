package dev.heddle.driver.module;

import static dev.heddle.driver.call.Checks.require;

import dev.heddle.api.frontend.Signature;
import dev.heddle.driver.call.Checks;
import dev.heddle.driver.device.Limits;
import org.jspecify.annotations.Nullable;

/** The attributes that a program can set on a kernel. One that is not set is inherited. Thread-safe. */
public final class FunctionSettings {
    public static final int MAX_DYNAMIC_SHARED_BYTES = 8;
    static final int SHARED_CARVEOUT = 9;
    static final int FIRST_CLUSTER_ATTRIBUTE = 10;
    static final int LAST_CLUSTER_ATTRIBUTE = 15;

    private static final int UNSET = Integer.MIN_VALUE;
    private static final int DEFAULT_CARVEOUT = -1;
    private static final int WHOLE_CARVEOUT = 100;

    private final @Nullable FunctionSettings inherited;
    private volatile int maxDynamicSharedBytes = UNSET;
    private volatile int carveout = UNSET;

    FunctionSettings(@Nullable FunctionSettings inherited) {
        this.inherited = inherited;
    }

    int maxDynamicSharedBytes(Signature signature) {
        if (maxDynamicSharedBytes != UNSET) {
            return maxDynamicSharedBytes;
        }
        return inherited != null
                ? inherited.maxDynamicSharedBytes(signature)
                : Math.max(Limits.SHARED_BYTES - signature.staticSharedBytes(), 0);
    }

    int carveout() {
        if (carveout != UNSET) {
            return carveout;
        }
        return inherited != null ? inherited.carveout() : DEFAULT_CARVEOUT;
    }

    void set(int attribute, int value, Signature signature) {
        if (attribute == MAX_DYNAMIC_SHARED_BYTES) {
            require(value >= 0 && value <= Limits.OPT_IN_SHARED_BYTES - signature.staticSharedBytes());
            maxDynamicSharedBytes = value;
        } else if (attribute == SHARED_CARVEOUT) {
            require(value >= DEFAULT_CARVEOUT && value <= WHOLE_CARVEOUT);
            carveout = value;
        } else {
            require(attribute > FIRST_CLUSTER_ATTRIBUTE && attribute <= LAST_CLUSTER_ATTRIBUTE);
            if (value != 0) {
                throw Checks.unsupported("a thread block cluster");
            }
        }
    }
}
