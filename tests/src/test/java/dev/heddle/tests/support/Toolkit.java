package dev.heddle.tests.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A vendor's toolkit, which {@code tests/run} finds or installs and links into {@code target/}. */
public enum Toolkit {
    CUDA_12("cuda12"),
    CUDA_13("cuda13"),
    ROCM("rocm"),
    /** The headers of NVIDIA's libraries and of ROCm SMI. */
    HEADERS("headers");

    private final Path link;

    Toolkit(String name) {
        link = Checkout.ROOT.resolve("target").resolve(name);
    }

    /** Its top folder. A missing toolkit fails the test. */
    public Path root() {
        try {
            return link.toRealPath();
        } catch (IOException e) {
            throw new AssertionError(link + " is missing; tests/run sets it up", e);
        }
    }

    public Path program(String name) {
        return root().resolve("bin").resolve(name);
    }

    public Path headers() {
        return platformFolder("include");
    }

    public Path libraries() {
        return platformFolder("lib");
    }

    /** CUDA keeps these per platform, ROCm at the top. */
    private Path platformFolder(String name) {
        Path perPlatform = root().resolve("targets/x86_64-linux").resolve(name);
        return Files.isDirectory(perPlatform) ? perPlatform : root().resolve(name);
    }
}
