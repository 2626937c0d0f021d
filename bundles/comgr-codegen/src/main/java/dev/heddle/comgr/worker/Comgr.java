package dev.heddle.comgr.worker;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.os.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** The binding to libamd_comgr 2 and 3. Its handles are structs of one word, which C passes as integers. */
final class Comgr {
    private static final int KIND_SOURCE = 1;
    private static final int KIND_LOG = 5;
    private static final int KIND_BITCODE = 6;
    private static final int KIND_RELOCATABLE = 7;
    private static final int KIND_EXECUTABLE = 8;

    /** Version 3 renumbered the actions, and the old numbers mean other actions there. */
    private enum Action {
        LINK_BC_TO_BC(4, 3),
        CODEGEN_BC_TO_RELOCATABLE(6, 4),
        CODEGEN_BC_TO_ASSEMBLY(7, 5),
        LINK_RELOCATABLE_TO_EXECUTABLE(9, 7);

        private final int inVersion2;
        private final int inVersion3;

        Action(int inVersion2, int inVersion3) {
            this.inVersion2 = inVersion2;
            this.inVersion3 = inVersion3;
        }
    }

    private final NativeLibrary library;
    private final long version;

    Comgr(Path file) {
        SymbolLookup symbols = SymbolLookup.libraryLookup(file, Arena.global());
        library = name -> symbols.find(name).orElse(MemorySegment.NULL).address();
        MemorySegment numbers = Arena.global().allocate(ValueLayout.JAVA_LONG, 2);
        library.function("amd_comgr_get_version").call(numbers.address(), numbers.address() + Long.BYTES);
        version = numbers.get(ValueLayout.JAVA_LONG, 0);
        if (version != 2 && version != 3) {
            throw new HeddleException(Status.NOT_SUPPORTED, "it is version " + version + ", and Heddle knows 2 and 3");
        }
    }

    byte[] compile(Job job) {
        try (Session session = new Session(job.processor())) {
            if (job.product() == Job.Product.LINKED_PARTS) {
                return link(session, session.input(job.inputs(), KIND_RELOCATABLE, ".o"));
            }
            // Only linking verifies the module; code generation may hang on an invalid one.
            long module =
                    session.run(Action.LINK_BC_TO_BC, session.input(job.inputs(), KIND_BITCODE, ".bc"), List.of());
            if (job.product() == Job.Product.ASSEMBLY) {
                return session.output(session.run(Action.CODEGEN_BC_TO_ASSEMBLY, module, job.options()), KIND_SOURCE);
            }
            long part = session.run(Action.CODEGEN_BC_TO_RELOCATABLE, module, job.options());
            return job.product() == Job.Product.PART ? session.output(part, KIND_RELOCATABLE) : link(session, part);
        }
    }

    private static byte[] link(Session session, long parts) {
        return session.output(session.run(Action.LINK_RELOCATABLE_TO_EXECUTABLE, parts, List.of()), KIND_EXECUTABLE);
    }

    private long tryCall(String function, long... arguments) {
        return (int) library.function("amd_comgr_" + function).call(arguments);
    }

    private void call(String function, long... arguments) {
        long status = tryCall(function, arguments);
        if (status != 0) {
            throw new HeddleException(Status.UNKNOWN, "amd_comgr_" + function + " failed with status " + status);
        }
    }

    /** Owns the handles and the memory of one compilation. */
    private final class Session implements AutoCloseable {
        private record Owned(String destructor, long handle) {}

        private final Arena arena = Arena.ofConfined();
        private final Deque<Owned> owned = new ArrayDeque<>();
        private final String processor;

        Session(String processor) {
            this.processor = processor;
        }

        long input(List<byte[]> files, int kind, String suffix) {
            long set = create("create_data_set", "destroy_data_set");
            for (int i = 0; i < files.size(); i++) {
                long data = create("create_data", "release_data", kind);
                MemorySegment bytes = arena.allocateFrom(ValueLayout.JAVA_BYTE, files.get(i));
                call("set_data", data, bytes.byteSize(), bytes.address());
                call("set_data_name", data, string("kernels" + i + suffix));
                call("data_set_add", set, data);
            }
            return set;
        }

        long run(Action action, long input, List<String> options) {
            long info = create("create_action_info", "destroy_action_info");
            if (tryCall("action_info_set_isa_name", info, string("amdgcn-amd-amdhsa--" + processor)) != 0) {
                throw new HeddleException(Status.NOT_SUPPORTED, "it does not know " + processor + "; try a newer ROCm");
            }
            long[] pointers = options.stream().mapToLong(this::string).toArray();
            long list = arena.allocateFrom(ValueLayout.JAVA_LONG, pointers).address();
            call("action_info_set_option_list", info, list, pointers.length);
            call("action_info_set_logging", info, 1);
            long result = create("create_data_set", "destroy_data_set");
            if (tryCall("do_action", version == 2 ? action.inVersion2 : action.inVersion3, info, input, result) != 0) {
                String log = new String(output(result, KIND_LOG), StandardCharsets.UTF_8);
                throw new HeddleException(Status.UNKNOWN, action + " failed: " + log.strip());
            }
            return result;
        }

        byte[] output(long set, int kind) {
            long data = create("action_data_get_data", "release_data", set, kind, 0);
            MemorySegment size = arena.allocate(ValueLayout.JAVA_LONG);
            call("get_data", data, size.address(), 0);
            MemorySegment bytes = arena.allocate(size.get(ValueLayout.JAVA_LONG, 0));
            call("get_data", data, size.address(), bytes.address());
            return bytes.toArray(ValueLayout.JAVA_BYTE);
        }

        /** Calls a function whose last parameter receives a handle. */
        private long create(String function, String destructor, long... leading) {
            MemorySegment result = arena.allocate(ValueLayout.JAVA_LONG);
            long[] arguments = Arrays.copyOf(leading, leading.length + 1);
            arguments[leading.length] = result.address();
            call(function, arguments);
            long handle = result.get(ValueLayout.JAVA_LONG, 0);
            owned.push(new Owned(destructor, handle));
            return handle;
        }

        private long string(String text) {
            return arena.allocateFrom(text).address();
        }

        @Override
        public void close() {
            owned.forEach(each -> call(each.destructor(), each.handle()));
            arena.close();
        }
    }
}
