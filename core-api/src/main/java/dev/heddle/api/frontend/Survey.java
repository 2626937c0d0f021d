package dev.heddle.api.frontend;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a file would need if it ran. Nothing has been decompressed yet, and the file's bytes must outlive it. */
public record Survey(Linkage linkage, List<Survey.Part> parts) {
    /** The device code of one module. Each call does its work anew and keeps nothing, since a library has gigabytes. */
    public interface Part {
        /** The kernels that have PTX. */
        Set<String> kernels();

        /** The same kernels, each with the reasons why it cannot be compiled, if there are any. Parses them all. */
        Map<String, List<String>> gaps();

        /** The kernels of a module that has no PTX. */
        Set<String> machineKernels();
    }

    /**
     * What a program or a shared library asks of the dynamic loader.
     *
     * @param soname empty unless it is a library
     * @param searchPath the folders that it names for its libraries, as it spells them
     * @param imports each symbol, with the library that its version names, or else an empty string
     * @param mentioned the names of libraries among its constants, which it may open as it runs
     */
    public record Linkage(
            String soname,
            List<String> needed,
            List<String> searchPath,
            Map<String, String> imports,
            Set<String> mentioned) {
        public static final Linkage NONE = new Linkage("", List.of(), List.of(), Map.of(), Set.of());
    }
}
