package dev.heddle.driver.module;

import static dev.heddle.driver.call.Checks.alignUp;

import dev.heddle.api.backend.LoadedKernel;
import dev.heddle.api.frontend.CodeModule;
import dev.heddle.api.frontend.ModuleVariable;
import dev.heddle.driver.call.In;
import dev.heddle.driver.call.Out;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.device.Limits;
import dev.heddle.driver.memory.Allocation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A translated module in one context. A variable gets its memory and its first value when it is first asked for. */
final class TranslatedInstance implements Image.Instance {
    private record Block(long address, long bytes) {}

    private final Context context;
    private final TranslatedImage image;
    private final CodeModule module;
    private final Map<String, Symbol> symbols = new HashMap<>();
    private final Deque<ModuleVariable> uninitialised = new ArrayDeque<>();
    private final List<Block> blocks = new ArrayList<>();
    private final List<Allocation> published = new ArrayList<>();
    private final List<LoadedKernel> kernels = new ArrayList<>();
    private long constantBank;

    TranslatedInstance(Context context, TranslatedImage image) {
        this.context = context;
        this.image = image;
        this.module = image.module();
    }

    @Override
    public LoadedKernel code(String kernel, int stackBytes) {
        LoadedKernel code = context.device().backend().load(image.use(kernel), stackBytes);
        synchronized (this) {
            kernels.add(code);
        }
        return code;
    }

    @Override
    public synchronized Optional<Symbol> variable(String name) {
        Optional<ModuleVariable> variable = module.variable(name);
        if (variable.isEmpty()) {
            return Optional.empty();
        }
        Symbol symbol = place(variable.get());
        initialise();
        return Optional.of(symbol);
    }

    @Override
    public long constantBytes() {
        return module.constantBankBytes();
    }

    @Override
    public synchronized long constantBank() {
        placeConstants();
        initialise();
        return constantBank;
    }

    /** Gives a variable its address. Its value comes later, because values may hold each other's addresses. */
    private Symbol place(ModuleVariable variable) {
        if (!symbols.containsKey(variable.name())) {
            if (variable.storage() == ModuleVariable.Storage.CONSTANT) {
                placeConstants();
            } else if (variable.storage() == ModuleVariable.Storage.MANAGED) {
                symbols.put(variable.name(), image.managed(variable.name()).orElseThrow());
                if (image.claimRelocation(variable.name())) {
                    uninitialised.add(variable);
                }
            } else {
                publish(variable, allocateZeros(variable.bytes(), variable.alignment()));
            }
        }
        return Objects.requireNonNull(symbols.get(variable.name()));
    }

    private void placeConstants() {
        if (constantBank == 0) {
            int alignment = 1;
            for (ModuleVariable constant : module.constants()) {
                alignment = Math.max(alignment, constant.alignment());
            }
            constantBank = allocateZeros(module.constantBankBytes(), alignment);
            for (ModuleVariable constant : module.constants()) {
                publish(constant, constantBank + constant.bankOffset());
            }
        }
    }

    private long allocateZeros(long bytes, int alignment) {
        long padded = Math.max(bytes, 1) + Math.max(alignment - Limits.ALIGNMENT, 0);
        long address = context.device().allocate(padded);
        blocks.add(new Block(address, padded));
        context.services().transfers().clear(address, padded);
        return alignUp(address, Math.max(alignment, 1));
    }

    private void publish(ModuleVariable variable, long address) {
        symbols.put(variable.name(), new Symbol(address, variable.bytes(), variable.storage()));
        uninitialised.add(variable);
        if (variable.bytes() > 0) {
            Allocation allocation = new Allocation(context.device(), context, address, variable.bytes());
            published.add(allocation);
            context.driver().memory().add(allocation);
        }
    }

    private void initialise() {
        // A variable stays in line until it is written, so that a failure here is not forgotten.
        for (ModuleVariable variable = uninitialised.peek(); variable != null; variable = uninitialised.peek()) {
            long address = place(variable).address();
            if (variable.storage() == ModuleVariable.Storage.MANAGED) {
                relocateManaged(variable, address);
            } else {
                context.services().transfers().write(address, relocatedBytes(variable));
            }
            uninitialised.remove();
        }
    }

    /** Fills in the addresses, which needed a context, except where the program has stored something by now. */
    private void relocateManaged(ModuleVariable variable, long address) {
        for (ModuleVariable.Relocation relocation : variable.relocations()) {
            long field = address + relocation.offset();
            if (Arrays.equals(In.bytes(field, relocation.bytes()), new byte[relocation.bytes()])) {
                Out.putBytes(field, resolve(relocation));
            }
        }
    }

    private byte[] relocatedBytes(ModuleVariable variable) {
        byte[] value = initialBytes(variable);
        for (ModuleVariable.Relocation relocation : variable.relocations()) {
            int end = Math.toIntExact(relocation.offset() + relocation.bytes());
            value = value.length < end ? Arrays.copyOf(value, end) : value;
            System.arraycopy(resolve(relocation), 0, value, end - relocation.bytes(), relocation.bytes());
        }
        return value;
    }

    private byte[] resolve(ModuleVariable.Relocation relocation) {
        long target =
                place(module.variable(relocation.variable()).orElseThrow()).address();
        ByteBuffer value = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        return Arrays.copyOf(
                value.putLong((target + relocation.addend()) >>> relocation.shift())
                        .array(),
                relocation.bytes());
    }

    static byte[] initialBytes(ModuleVariable variable) {
        byte[] bytes = new byte[variable.initial().remaining()];
        variable.initial().duplicate().get(bytes);
        return bytes;
    }

    @Override
    public synchronized void close() {
        for (LoadedKernel kernel : kernels) {
            kernel.close();
        }
        for (Allocation allocation : published) {
            context.driver().memory().remove(allocation);
        }
        for (Block block : blocks) {
            context.device().backend().free(block.address, block.bytes);
        }
    }
}
