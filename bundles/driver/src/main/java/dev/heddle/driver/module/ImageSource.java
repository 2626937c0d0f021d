package dev.heddle.driver.module;

import static dev.heddle.driver.call.Checks.require;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.frontend.CodeModule;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.driver.call.CudaException;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.call.In;
import dev.heddle.driver.call.Result;
import dev.heddle.driver.swap.Swapper;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Gets an image from memory or from a file. */
final class ImageSource {
    private static final byte[] WRAPPER_MAGIC = {(byte) 0xb1, 0x43, 0x62, 0x46};

    private ImageSource() {}

    static Image inMemory(Driver driver, long address, boolean preserved) {
        require(address != 0);

        return open(driver, NativeMemory.at(address, driver.frontend().measure(address)), preserved);
    }

    static Image inFile(Driver driver, long path) {
        return open(driver, readFile(path), false);
    }

    static Image inSegment(Driver driver, MemorySegment image) {
        return open(driver, selfContained(image), false);
    }

    static MemorySegment readFile(long path) {
        String name = In.name(path);
        byte[] bytes;
        try {
            bytes = Files.readAllBytes(Path.of(name));
        } catch (IOException | InvalidPathException e) {
            // Programs try a cached file that may not exist, and expect nothing but the code.
            throw new CudaException(Result.FILE_NOT_FOUND);
        }
        return selfContained(MemorySegment.ofArray(bytes));
    }

    /** Refuses the runtime's wrapper, whose pointers mean nothing once it has been moved. */
    static MemorySegment selfContained(MemorySegment image) {
        require(!isWrapper(image), Result.INVALID_IMAGE);
        return image;
    }

    static void refuseWrapper(Driver driver, long address) {
        require(address != 0);
        selfContained(NativeMemory.at(address, driver.frontend().measure(address)));
    }

    static boolean runsOriginals(Driver driver) {
        return driver.devices().getFirst().backend().originalModules().isPresent();
    }

    private static Image open(Driver driver, MemorySegment image, boolean preserved) {
        return runsOriginals(driver) && !driver.linkedImages().contains(image) && !usesTextures(driver, image)
                ? new OriginalImage(driver, image, preserved)
                : new TranslatedImage(driver, read(driver, image, preserved));
    }

    /** A swappable run keeps the image, for a new frontend to read. A copy of a wrapper would not keep its units. */
    private static CodeModule read(Driver driver, MemorySegment image, boolean preserved) {
        Swapper swapper = driver.swapper();
        if (swapper == null) {
            return driver.frontend().load(image, preserved);
        }
        if (!preserved && isWrapper(image)) {
            return swapper.track(driver.frontend().load(image, false), null);
        }
        MemorySegment kept = preserved ? image : MemorySegment.ofArray(image.toArray(ValueLayout.JAVA_BYTE));
        return swapper.track(driver.frontend().load(kept, true), kept);
    }

    private static boolean isWrapper(MemorySegment image) {
        return image.mismatch(MemorySegment.ofArray(WRAPPER_MAGIC)) == WRAPPER_MAGIC.length;
    }

    private static boolean usesTextures(Driver driver, MemorySegment image) {
        try {
            return driver.frontend().usesTextures(image);
        } catch (HeddleException e) {
            if (e.status() == Status.NO_BINARY_FOR_GPU) {
                driver.textureConflict().admitMachineCode();
            }
            // What is wrong with an image is for the device's own driver to say.
            return false;
        }
    }
}
