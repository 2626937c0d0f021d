package dev.heddle.cli;

import dev.heddle.api.Host;
import dev.heddle.api.dispatch.ApiListing;
import dev.heddle.api.frontend.Survey;
import dev.heddle.cli.Findings.Library;
import dev.heddle.cli.Findings.Problem;
import dev.heddle.cli.Findings.Verdict;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds what a file imports against what the installation's shims have. */
final class LibraryNeeds {
    private static final String DRIVER = "libcuda.so.1";

    /** NVIDIA's libraries that come with a program and work on top of the driver. */
    private static final Pattern BROUGHT = Pattern.compile("lib(cudart|curand|cusolver|cusparseLt|cufftw|cudnn_|cudss"
            + "|cutensor|cufile|cupti|npp|nvblas|nvjpeg|nvrtc|nvJitLink|nvToolsExt|nvshmem).*");

    /** The rest of NVIDIA's driver: ray tracing, video and the like. */
    private static final Pattern OF_THE_DRIVER = Pattern.compile("lib(nvoptix|nvcuvid|nvidia-).*");

    private static final Pattern ABI_SUFFIXES = Pattern.compile("(_v\\d+)?(_ptsz|_ptds)?$");

    /** One API of Heddle's. */
    private record Shim(ApiListing listing, Set<String> implemented) {
        /** For the libraries whose symbols have no versions. cuFile is no part of the driver. */
        boolean wouldOwn(String symbol) {
            return symbol.matches(
                    listing.sonames().contains(DRIVER) ? "cu(?!File)[A-Z].*" : listing.name() + "[A-Z].*");
        }
    }

    private final Map<String, Shim> shims = new TreeMap<>();

    /** The driver's functions of which no version is implemented, without their ABI's suffixes. */
    private final Set<String> driverLacks = new HashSet<>();

    LibraryNeeds(Host host) throws IOException {
        for (ApiListing listing : ApiListing.all(host)) {
            Set<String> implemented = listing.functions().values().stream()
                    .flatMap(function -> Stream.of(function.symbol(), function.perThreadSymbol()))
                    .collect(Collectors.toCollection(HashSet::new));
            implemented.addAll(listing.handwritten());
            listing.sonames().forEach(soname -> shims.put(soname, new Shim(listing, implemented)));
            if (listing.sonames().contains(DRIVER)) {
                listing.missing().forEach(symbol -> driverLacks.add(withoutAbi(symbol)));
                implemented.forEach(symbol -> driverLacks.remove(withoutAbi(symbol)));
            }
        }
    }

    /** Whether a program gets a shim in place of the library of this soname. */
    boolean isReplaced(String soname) {
        return shims.containsKey(soname);
    }

    /** Whether it is one of NVIDIA's libraries, of any release. */
    boolean isOfCuda(String name) {
        return !releasesOf(name).isEmpty()
                || BROUGHT.matcher(name).matches()
                || OF_THE_DRIVER.matcher(name).matches();
    }

    List<Library> libraries(Survey.Linkage linkage) {
        return linkage.needed().stream()
                .filter(this::isOfCuda)
                .map(name -> new Library(name, providerOf(name), functions(linkage, name)))
                .toList();
    }

    private Findings.Provider providerOf(String soname) {
        if (isReplaced(soname)) {
            return Findings.Provider.HEDDLE;
        }
        return BROUGHT.matcher(soname).matches() ? Findings.Provider.PROGRAM : Findings.Provider.NONE;
    }

    private List<String> functions(Survey.Linkage linkage, String soname) {
        Shim shim = shims.get(soname);
        return linkage.imports().entrySet().stream()
                .filter(symbol -> symbol.getValue().isEmpty()
                        ? shim != null && shim.wouldOwn(symbol.getKey())
                        : symbol.getValue().equals(soname))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    List<Problem> problems(Library library) {
        Shim shim = shims.get(library.name());
        if (library.provider() == Findings.Provider.NONE) {
            return List.of(unavailable(library));
        }
        Stream<Problem> candidates = shim == null
                ? Stream.of(unimplemented(library, this::runtimeNeedsWhatTheDriverLacks))
                : Stream.of(unknown(library, shim), unimplemented(library, shim.listing.missing()::contains));
        return candidates.filter(problem -> !problem.names().isEmpty()).toList();
    }

    private Problem unavailable(Library library) {
        List<String> releases = releasesOf(library.name());
        if (releases.isEmpty()) {
            return new Problem(
                    Verdict.FAILS,
                    library.name() + " is a part of NVIDIA's driver that Heddle does not have",
                    library.functions(),
                    "use a build of the program without it");
        }
        return new Problem(
                Verdict.PARTLY,
                "Heddle has no " + library.name() + ", and NVIDIA's own holds mostly machine code",
                library.functions(),
                "use a build of the program for " + String.join(" or ", releases));
    }

    private static Problem unknown(Library library, Shim shim) {
        return new Problem(
                Verdict.FAILS,
                "Heddle's " + library.name() + " does not export these functions, so the loader may refuse the file",
                those(
                        library,
                        name -> !shim.implemented.contains(name)
                                && !shim.listing.missing().contains(name)),
                "use a build of the program for CUDA 12 or 13.0");
    }

    private static Problem unimplemented(Library library, Predicate<String> isLacking) {
        return new Problem(
                Verdict.PARTLY,
                "these functions of " + library.name() + " are not implemented, and return an error",
                those(library, isLacking),
                "run it: programs import much that they never call, and Heddle names each one that is called");
    }

    private static List<String> those(Library library, Predicate<String> condition) {
        return library.functions().stream().filter(condition).toList();
    }

    /** Most of the runtime's functions are named like the driver's that they call. */
    private boolean runtimeNeedsWhatTheDriverLacks(String function) {
        return function.startsWith("cuda")
                && driverLacks.contains("cu" + withoutAbi(function.substring("cuda".length())));
    }

    private List<String> releasesOf(String name) {
        String stem = name.replaceFirst("\\.so.*", ".so.");
        return shims.keySet().stream()
                .filter(soname -> stem.endsWith(".so.") && soname.startsWith(stem))
                .toList();
    }

    private static String withoutAbi(String symbol) {
        return ABI_SUFFIXES.matcher(symbol).replaceFirst("");
    }
}
