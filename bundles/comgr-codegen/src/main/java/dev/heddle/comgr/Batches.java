package dev.heddle.comgr;

import dev.heddle.api.HeddleException;
import dev.heddle.api.ir.Program;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Divides the kernels of one object among the cores. */
final class Batches {
    /** The frontend's instructions whose compilation outweighs the cost of a job. */
    private static final int LEAST_INSTRUCTIONS = 5000;

    private record Sized(Program program, int instructions) {}

    private Batches() {}

    /** The longest kernels come first, so that none is left to run alone at the end. */
    static List<List<Program>> of(List<Program> programs) {
        List<Sized> longestFirst = programs.stream()
                .map(program ->
                        new Sized(program, program.kernel().instructions().size()))
                .sorted(Comparator.comparingInt(Sized::instructions).reversed())
                .toList();
        List<List<Program>> batches = new ArrayList<>();
        int room = 0;
        for (Sized each : longestFirst) {
            if (room <= 0) {
                batches.add(new ArrayList<>());
                room = LEAST_INSTRUCTIONS;
            }
            batches.getLast().add(each.program());
            room -= each.instructions();
        }
        return batches;
    }

    /** The results in the batches' order. The first failure ends the work. */
    static List<byte[]> onAllCores(List<List<Program>> batches, Function<List<Program>, byte[]> compile) {
        try (ExecutorService threads =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
            List<CompletableFuture<byte[]>> results = batches.stream()
                    .map(batch -> CompletableFuture.supplyAsync(() -> compile.apply(batch), threads))
                    .toList();
            try {
                return results.stream().map(CompletableFuture::join).toList();
            } catch (CompletionException e) {
                results.forEach(result -> result.cancel(false));
                throw e.getCause() instanceof HeddleException failure ? failure : e;
            }
        }
    }
}
