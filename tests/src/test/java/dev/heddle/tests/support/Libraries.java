package dev.heddle.tests.support;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds the test programs of the libraries. */
public final class Libraries {
    private Libraries() {}

    /** A C or C++ program that includes NVIDIA's headers, and links to shims such as {@code libcublas.so.13}. */
    public static Path program(String source, String... sonames) {
        List<String> flags = new ArrayList<>(List.of(
                "-isystem",
                Toolkit.HEADERS.headers().toString(),
                "-isystem",
                Toolkit.CUDA_13.headers().resolve("cccl").toString()));
        for (String soname : sonames) {
            flags.add("-l:" + soname);
        }
        return Programs.c(source, flags.toArray(String[]::new));
    }
}
