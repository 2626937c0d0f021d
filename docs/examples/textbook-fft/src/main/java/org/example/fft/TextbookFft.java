package org.example.fft;

import static dev.heddle.api.os.NativeMemory.getFloat;
import static dev.heddle.api.os.NativeMemory.putFloat;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.fft.Axis;
import dev.heddle.api.library.fft.FftProvider;
import dev.heddle.api.library.fft.Transform;

/** Computes transforms from their definition, and reports each. It has only complex floats, in one dimension. */
record TextbookFft(Host host) implements FftProvider {
    private static final long COMPLEX_BYTES = 2 * Float.BYTES;

    @Override
    public void load() {
        // There is no native library behind it.
    }

    @Override
    public boolean keepsGaps() {
        return true;
    }

    @Override
    public void enqueue(WorkQueue queue, Transform transform, long input, long output) {
        if (transform.kind().isReal()
                || transform.precision() != DataType.F32
                || transform.axes().size() > 1) {
            throw new HeddleException(Status.NOT_SUPPORTED, "textbook-fft has only CUFFT_C2C, in one dimension");
        }
        Axis batch = transform.batch();
        Axis axis = transform.axes().getFirst();
        int sign = transform.kind().isForward() ? -1 : 1;
        host.report("transforming " + axis.length() + " points by the textbook");
        // This runs in the stream's order. On a GPU backend the operands are copies.
        queue.onHost(operands -> {
            long from = operands.read(input, transform.inputBytes());
            long to = operands.write(output, transform.outputBytes());
            for (long row = 0; row < batch.length(); row++) {
                transformRow(
                        axis,
                        sign,
                        from + row * batch.inStride() * COMPLEX_BYTES,
                        to + row * batch.outStride() * COMPLEX_BYTES);
            }
        });
    }

    /** Reads the whole row before it writes any of it, since a transform may be in place. */
    private static void transformRow(Axis axis, int sign, long from, long to) {
        int length = Math.toIntExact(axis.length());
        double[] real = new double[length];
        double[] imaginary = new double[length];
        for (int n = 0; n < length; n++) {
            long element = from + n * axis.inStride() * COMPLEX_BYTES;
            double x = getFloat(element);
            double y = getFloat(element + Float.BYTES);
            for (int k = 0; k < length; k++) {
                double angle = sign * 2 * Math.PI * k * n / length;
                real[k] += x * Math.cos(angle) - y * Math.sin(angle);
                imaginary[k] += x * Math.sin(angle) + y * Math.cos(angle);
            }
        }
        for (int k = 0; k < length; k++) {
            long element = to + k * axis.outStride() * COMPLEX_BYTES;
            putFloat(element, (float) real[k]);
            putFloat(element + Float.BYTES, (float) imaginary[k]);
        }
    }
}
