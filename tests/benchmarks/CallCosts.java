import dev.heddle.embed.Argument;
import dev.heddle.embed.Buffer;
import dev.heddle.embed.Heddle;
import dev.heddle.embed.Kernel;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** The Java half of the benchmark {@code embedding}. It prints microseconds for each row of call_costs.c. */
public final class CallCosts {
    private static final int ROUNDS = 20;
    private static final int LARGE = 64 << 20;

    public static void main(String[] arguments) throws IOException {
        try (Heddle heddle = Heddle.builder().start();
                Arena arena = Arena.ofConfined()) {
            Kernel store = heddle.load(Path.of(arguments[0])).kernel("store");
            Buffer buffer = heddle.allocate(LARGE);
            int[] small = new int[1024];
            MemorySegment array = MemorySegment.ofArray(new byte[LARGE]).fill((byte) 1);
            MemorySegment segment = arena.allocate(LARGE).fill((byte) 1);

            measure(heddle, 20000, () -> store.launch(1, 32, buffer, Argument.of(1)));
            measure(heddle, 10000, () -> {
                store.launch(1, 32, buffer, Argument.of(1));
                heddle.synchronize();
            });
            measure(heddle, 10000, () -> heddle.allocate(4096).close());
            measure(heddle, 10000, () -> buffer.write(small));
            measure(heddle, 1, () -> buffer.write(segment));
            measure(heddle, 1, () -> buffer.write(array));
            measure(heddle, 1, () -> buffer.read(array));
        }
    }

    private static void measure(Heddle heddle, int calls, Runnable call) {
        long best = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            for (int i = 0; i < calls; i++) {
                call.run();
            }
            heddle.synchronize();
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.println(best / 1e3 / calls);
    }
}
