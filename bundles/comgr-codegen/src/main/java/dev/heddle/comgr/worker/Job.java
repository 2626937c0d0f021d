package dev.heddle.comgr.worker;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * One piece of work for comgr.
 *
 * @param processor a target ID, such as {@code gfx90a:xnack-}
 * @param options Clang's options for code generation
 * @param inputs one module of LLVM text, or the parts to link
 */
public record Job(String processor, List<String> options, Product product, List<byte[]> inputs) {
    /** Far more than comgr needs for a module of any size, even on a busy machine. */
    private static final Duration BASE_TIME_LIMIT = Duration.ofMinutes(2);

    private static final Duration TIME_LIMIT_PER_BYTE = Duration.ofNanos(200_000);

    public enum Product {
        ASSEMBLY,
        CODE_OBJECT,
        /** A relocatable object. */
        PART,
        /** The code object that holds all the given parts. */
        LINKED_PARTS
    }

    Duration timeLimit() {
        long bytes = inputs.stream().mapToLong(input -> input.length).sum();
        return BASE_TIME_LIMIT.plus(TIME_LIMIT_PER_BYTE.multipliedBy(bytes));
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(processor);
        out.writeInt(options.size());
        for (String option : options) {
            out.writeUTF(option);
        }
        out.writeUTF(product.name());
        out.writeInt(inputs.size());
        for (byte[] input : inputs) {
            Frames.write(out, input);
        }
    }

    static Job read(DataInput in) throws IOException {
        String processor = in.readUTF();
        List<String> options = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            options.add(in.readUTF());
        }
        Product product = Product.valueOf(in.readUTF());
        List<byte[]> inputs = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            inputs.add(Frames.read(in));
        }
        return new Job(processor, options, product, inputs);
    }
}
