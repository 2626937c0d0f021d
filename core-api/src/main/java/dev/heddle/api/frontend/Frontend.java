package dev.heddle.api.frontend;

import dev.heddle.api.HeddleException;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Reads and links modules. Called by the driver and the command line. Thread-safe, as is all that it returns.
 * Failures are {@link HeddleException}s whose message suits a JIT error log.
 */
public interface Frontend {
    /**
     * The length of the image at an address: NUL-terminated PTX (counting the NUL), a fatbin container, a cubin, or
     * the CUDA runtime's wrapper.
     */
    long measure(long address);

    /**
     * Indexes an image as one module. A wrapper's units are linked. Bare PTX is also checked.
     *
     * @param preserved whether the bytes outlive the module; if not, the module copies what it needs
     */
    CodeModule load(MemorySegment image, boolean preserved);

    /** Whether a file that starts with these four bytes is a fatbin, a cubin, or one of the host's programs or libraries. */
    boolean isBinary(MemorySegment start);

    /**
     * The modules that have PTX in a file of joined fatbins or in a host's program or library, or the one module of any
     * other image. The file's bytes must outlive them. Fails if there is device code, but none with PTX.
     */
    List<CodeModule> loadAll(MemorySegment file);

    /** Reads any file that {@link #loadAll} takes, or a static library, for what it needs. Bare PTX is also checked. */
    Survey survey(MemorySegment file);

    /** Whether an image's PTX names a texture or a surface. Fails as {@link #load} does if it has none. */
    boolean usesTextures(MemorySegment image);

    /** The PTX of an image or of a link's input, unchecked: a text for each unit. Fails as {@link #load} does if it has none. */
    List<byte[]> texts(MemorySegment image);

    /** Checks one input of a link, as {@link #link} would read it. */
    void check(MemorySegment input);

    /** Links images and the host's objects and static libraries, and returns an image that {@link #load} accepts. */
    byte[] link(List<MemorySegment> inputs);
}
