package dev.heddle.ptx;

import dev.heddle.api.HeddleException;
import dev.heddle.api.frontend.Survey;
import dev.heddle.ptx.image.Images;
import dev.heddle.ptx.image.Payload;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The images of a file that make up one module. */
record SurveyedPart(Images reader, List<MemorySegment> images) implements Survey.Part {
    @Override
    public Set<String> kernels() {
        return translator().map(Translator::kernels).orElse(Set.of());
    }

    @Override
    public Map<String, List<String>> gaps() {
        Map<String, List<String>> gaps = new HashMap<>();
        translator().ifPresent(module -> module.kernels().forEach(kernel -> gaps.put(kernel, gaps(module, kernel))));
        return gaps;
    }

    private static List<String> gaps(Translator module, String kernel) {
        try {
            return List.copyOf(module.lower(kernel).gaps().keySet());
        } catch (HeddleException invalid) {
            return List.of(String.valueOf(invalid.getMessage()));
        }
    }

    @Override
    public Set<String> machineKernels() {
        return images.stream()
                .flatMap(image -> reader.machineKernels(image).stream())
                .collect(Collectors.toSet());
    }

    private Optional<Translator> translator() {
        List<Payload> units =
                images.stream().flatMap(image -> reader.units(image).stream()).toList();
        PtxModule.requireWithinLimit(units);
        return units.isEmpty() ? Optional.empty() : Optional.of(new Translator(units));
    }
}
