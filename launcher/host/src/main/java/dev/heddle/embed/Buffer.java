package dev.heddle.embed;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Device memory. As an {@link Argument} it is a pointer to its start. Copies wait for earlier launches, and begin at the
 * buffer's start: use a {@link #slice} for the rest.
 */
public final class Buffer implements Argument, AutoCloseable {
    private final Lifetime lifetime;
    private final Staging staging;
    private final long address;
    private final long bytes;

    Buffer(Lifetime lifetime, Staging staging, long address, long bytes) {
        this.lifetime = lifetime;
        this.staging = staging;
        this.address = address;
        this.bytes = bytes;
    }

    /** The device pointer, for storing inside other data. A swap keeps it. */
    public long address() {
        return lifetime.get(_ -> address);
    }

    public long bytes() {
        return bytes;
    }

    /** A part of this buffer, which ends with it and need not be closed. */
    public Buffer slice(long offset, long length) {
        Objects.checkFromIndexSize(offset, length, bytes);
        return new Buffer(lifetime.child("slice", _ -> {}), staging, address + offset, length);
    }

    /** Copies a whole segment in. {@link MemorySegment#ofArray} makes one of any array. */
    public void write(MemorySegment source) {
        Objects.checkFromIndexSize(0, source.byteSize(), bytes);
        lifetime.run(session -> staging.upload(session, address, source));
    }

    public void write(float[] source) {
        write(MemorySegment.ofArray(source));
    }

    public void write(int[] source) {
        write(MemorySegment.ofArray(source));
    }

    /** Fills a whole segment. */
    public void read(MemorySegment target) {
        Objects.checkFromIndexSize(0, target.byteSize(), bytes);
        lifetime.run(session -> staging.download(session, address, target));
    }

    public float[] readFloats() {
        float[] values = new float[Math.toIntExact(bytes / Float.BYTES)];
        read(MemorySegment.ofArray(values));
        return values;
    }

    public int[] readInts() {
        int[] values = new int[Math.toIntExact(bytes / Integer.BYTES)];
        read(MemorySegment.ofArray(values));
        return values;
    }

    /** Copies the whole of another buffer in, which must not overlap this one. */
    public void copyFrom(Buffer source) {
        Objects.checkFromIndexSize(0, source.bytes, bytes);
        lifetime.run(session -> session.copy(address, source.addressWithin(lifetime), source.bytes));
    }

    public void fill(byte value) {
        lifetime.run(session -> session.fill(address, value, bytes));
    }

    /** The address, for a call that is under way. */
    long addressWithin(Lifetime call) {
        call.include(lifetime);
        return address;
    }

    /** Frees the memory, once the launches that may use it are done. */
    @Override
    public void close() {
        lifetime.close();
    }
}
