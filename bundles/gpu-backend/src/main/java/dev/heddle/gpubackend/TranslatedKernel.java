package dev.heddle.gpubackend;

import dev.heddle.api.Dim3;
import dev.heddle.api.backend.Launch;
import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.codegen.GpuArguments;
import dev.heddle.api.codegen.Target.Dispatch;
import dev.heddle.api.frontend.Signature;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A kernel that Heddle compiles. It picks the variant that suits each launch. */
final class TranslatedKernel extends GpuKernel {
    /** The one native parameter is the whole buffer. */
    private static final int[] ONE_PARAMETER = {0};

    private static final int WARP = 32;
    private static final int MAX_THREADS = 1024;

    /** What runs blocks of one extent in a single native launch. */
    private record Choice(Dispatch dispatch, GpuFunction function) {}

    private final GpuDevice device;
    private final Signature signature;
    private final Variants variants;
    private final Map<Dim3, Choice> choices = new ConcurrentHashMap<>();

    TranslatedKernel(GpuDevice device, Signature signature, Variants variants) {
        this.device = device;
        this.signature = signature;
        this.variants = variants;
    }

    void preload() {
        general(WARP);
    }

    @Override
    void launch(Launcher launcher, Launch launch) {
        GpuFunction whole = wholeFor(launch);
        GpuArguments arguments = new GpuArguments(signature, launch, launcher.statusAddress());
        if (device.guardsKernels()) {
            arguments.setHaltWord(launcher.haltWord());
        }
        long threadsPerAxis = device.gpu().threadsPerAxis();
        if (needsStandIn(whole, launch.dynamicSharedBytes())) {
            arguments.setSharedStandIn(launcher.standIn());
            Dim3 piece = Pieces.largest(launch, threadsPerAxis, launcher.standInBlocks());
            launchPieces(launcher, Dispatch.PIECES_WITH_SHARED_STAND_IN, launch, piece, arguments);
        } else if (Pieces.fitsWhole(launch, threadsPerAxis)) {
            launcher.launch(whole, launch, ONE_PARAMETER, arguments.bytes());
        } else {
            Dim3 piece = Pieces.largest(launch, threadsPerAxis, Long.MAX_VALUE);
            launchPieces(launcher, Dispatch.PIECES, launch, piece, arguments);
        }
    }

    @Override
    public void prepare(Launch launch) {
        GpuFunction whole = wholeFor(launch);
        if (needsStandIn(whole, launch.dynamicSharedBytes())) {
            variants.get(shapeFor(launch.block().x()), Dispatch.PIECES_WITH_SHARED_STAND_IN);
        } else {
            whole.admit(launch.block(), launch.dynamicSharedBytes());
        }
    }

    @Override
    public int registers() {
        return general(WARP).registers();
    }

    @Override
    public int residentBlocks(int threads, int dynamicSharedBytes) {
        GpuFunction whole = general(threads);
        if (needsStandIn(whole, dynamicSharedBytes)) {
            // With one, a cooperative grid is sure to fit a single piece.
            GpuFunction slower = variants.get(shapeFor(threads), Dispatch.PIECES_WITH_SHARED_STAND_IN);
            return Math.min(1, slower.residentBlocks(threads, 0));
        }
        return whole.residentBlocks(threads, dynamicSharedBytes);
    }

    @Override
    public void close() {
        variants.close();
    }

    /** A cooperative grid was sized by {@link #residentBlocks}, so it takes the variant that answered. */
    private GpuFunction wholeFor(Launch launch) {
        return launch.cooperative() ? general(launch.block().x()) : chosenFor(launch.block());
    }

    private GpuFunction chosenFor(Dim3 block) {
        Choice choice = choices.get(block);
        Dispatch dispatch = wholeDispatch();
        if (choice == null || choice.dispatch() != dispatch) {
            GpuFunction function = variants.get(shapeFor(block.x()), dispatch);
            if (spillsNeedlessly(function, block)) {
                function = variants.get(new BlockShape.Exactly(block), dispatch);
            }
            choice = new Choice(dispatch, function);
            choices.put(block, choice);
        }
        return choice.function();
    }

    /** Code that admits a larger block than it gets may have been given too few registers for that reason. */
    private boolean spillsNeedlessly(GpuFunction function, Dim3 block) {
        return device.gpu().specialisesOnBlocks()
                && block.count() < Math.min(MAX_THREADS, function.attribute(GpuFunction.Attribute.MAX_THREADS))
                && function.attribute(GpuFunction.Attribute.LOCAL_BYTES) > signature.localBytes();
    }

    private GpuFunction general(int blockWidth) {
        return variants.get(shapeFor(blockWidth), wholeDispatch());
    }

    private Dispatch wholeDispatch() {
        return device.guardsKernels() ? Dispatch.GUARDED : Dispatch.WHOLE;
    }

    private BlockShape shapeFor(int blockWidth) {
        return device.gpu().specialisesOnBlocks() && blockWidth % WARP == 0
                ? new BlockShape.WholeWarps()
                : new BlockShape.Any();
    }

    private boolean needsStandIn(GpuFunction whole, int dynamicSharedBytes) {
        return (long) whole.staticSharedBytes() + dynamicSharedBytes
                > device.gpu().sharedBytes();
    }

    private void launchPieces(Launcher launcher, Dispatch dispatch, Launch launch, Dim3 piece, GpuArguments arguments) {
        GpuFunction function = variants.get(shapeFor(launch.block().x()), dispatch);
        int nativeShared = dispatch == Dispatch.PIECES ? launch.dynamicSharedBytes() : 0;
        Pieces.forEach(launch.grid(), piece, (origin, extent) -> {
            arguments.setPiece(origin, extent);
            Launch part = new Launch(extent, launch.block(), nativeShared, launch.arguments(), launch.cooperative());
            launcher.launch(function, part, ONE_PARAMETER, arguments.bytes().clone());
        });
    }
}
