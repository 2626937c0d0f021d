package dev.heddle.dnn.rocm;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.rocm.RocmBinding;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.stream.LongStream;

/** MIOpen's C API. */
record MiOpen(RocmBinding binding) {
    void call(String function, long... arguments) {
        int status = binding.function(function).call(arguments);
        if (status != 0) {
            Status cause =
                    status == binding.constant("miopenStatusAllocFailed") ? Status.OUT_OF_MEMORY : Status.NOT_SUPPORTED;
            throw new HeddleException(
                    cause,
                    "cuDNN: " + function + " gave status " + status + "; MIOPEN_LOG_LEVEL=5 makes MIOpen say why");
        }
    }

    /** Calls a function whose first parameter receives a new object. */
    long create(String function, long... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            long result = arena.allocate(ValueLayout.JAVA_LONG).address();
            call(
                    function,
                    LongStream.concat(LongStream.of(result), LongStream.of(arguments))
                            .toArray());
            return NativeMemory.getLong(result);
        }
    }
}
