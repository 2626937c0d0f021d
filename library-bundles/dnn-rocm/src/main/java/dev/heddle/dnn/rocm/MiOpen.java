package dev.heddle.dnn.rocm;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.rocm.RocmBinding;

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
        return RocmBinding.created(all -> call(function, all), arguments);
    }
}
