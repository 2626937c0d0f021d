package dev.heddle.api.backend;

import dev.heddle.api.HeddleException;
import java.util.function.LongConsumer;

/** How code other than kernels reaches a queue. It is valid only within {@link Queue#withAccess}. */
public sealed interface QueueAccess {
    /** For a device whose memory the host may dereference. */
    non-sealed interface Direct extends QueueAccess {
        /**
         * Adds host code that is made of independent parts and never waits for other work. It is skipped after a fault,
         * and a {@link HeddleException} from it is one. It may run before this returns.
         */
        void compute(long parts, LongConsumer part);
    }

    /** For a device behind a vendor's runtime. */
    non-sealed interface Vendor extends QueueAccess {
        /** The backend's name, under which the providers that can use its streams are registered. */
        String backend();

        /** Hands the runtime's stream to an action, with its device current on this thread, unless it has faulted. */
        void useStream(LongConsumer action);
    }
}
