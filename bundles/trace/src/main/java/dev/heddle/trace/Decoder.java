package dev.heddle.trace;

import dev.heddle.api.dispatch.ApiListing;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.api.os.Platform;
import dev.heddle.api.trace.Tracer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.StringJoiner;

/** Writes out a call's arguments. It follows no pointer that would crash the process. Thread-safe. */
final class Decoder {
    private static final int MOST_STRING_BYTES = 4096;

    private final Platform platform;

    /** The names of values, under keys such as {@code CUlimit.0}. */
    private final Map<String, String> enumerators = new HashMap<>();

    Decoder(Platform platform) {
        this.platform = platform;
        Properties types = new Properties();
        try (InputStream in = Objects.requireNonNull(Decoder.class.getResourceAsStream("enumerations.properties"))) {
            types.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        for (String type : types.stringPropertyNames()) {
            for (String value : types.getProperty(type).split(" ", -1)) {
                String[] parts = value.split(":", 2);
                enumerators.put(type + "." + parts[0], parts[1]);
            }
        }
    }

    /** What the function has stored through its pointers is shown only if it succeeded. */
    String arguments(List<ApiListing.Parameter> parameters, long frame, boolean succeeded, Tracer.Glossary glossary) {
        StringJoiner all = new StringJoiner(", ");
        for (int i = 0; i < parameters.size(); i++) {
            ApiListing.Parameter parameter = parameters.get(i);
            long bits = NativeMemory.getLong(frame + (long) Long.BYTES * i);
            all.add(parameter.name() + "=" + argument(parameter, bits, succeeded, glossary));
        }
        return all.toString();
    }

    private String argument(ApiListing.Parameter parameter, long bits, boolean succeeded, Tracer.Glossary glossary) {
        ApiListing.Kind kind = parameter.kind();
        if (!parameter.output() && kind != ApiListing.Kind.STRING) {
            return named(parameter, bits, glossary);
        }
        if ((parameter.output() && !succeeded) || glossary.isDeviceMemory(bits)) {
            return address(bits);
        }
        if (kind == ApiListing.Kind.STRING) {
            return string(bits);
        }
        int bytes = switch (kind) {
            case INT, UNSIGNED, FLOAT -> Integer.BYTES;
            default -> Long.BYTES;
        };
        if (kind == ApiListing.Kind.OPAQUE || !isReadable(bits, bytes)) {
            return address(bits);
        }
        long stored = bytes == Long.BYTES ? NativeMemory.getLong(bits) : NativeMemory.getInt(bits);
        return "[" + named(parameter, stored, glossary) + "]";
    }

    private String named(ApiListing.Parameter parameter, long bits, Tracer.Glossary glossary) {
        String value = value(parameter.kind(), bits);
        if (parameter.kind() == ApiListing.Kind.ADDRESS) {
            return glossary.kernelName(bits)
                    .map(name -> value + " " + Escapes.quoted(name))
                    .orElse(value);
        }
        return enumerators.getOrDefault(parameter.type() + "." + value, value);
    }

    static String value(ApiListing.Kind kind, long bits) {
        return switch (kind) {
            case STATUS, INT -> Integer.toString((int) bits);
            case UNSIGNED -> Integer.toUnsignedString((int) bits);
            case LONG -> Long.toString(bits);
            case ADDRESS, STRING -> address(bits);
            case FLOAT -> Float.toString(Float.intBitsToFloat((int) bits));
            case DOUBLE -> Double.toString(Double.longBitsToDouble(bits));
            case OPAQUE -> "{...}";
        };
    }

    private static String address(long bits) {
        return bits == 0 ? "NULL" : "0x" + Long.toHexString(bits);
    }

    private String string(long address) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (long at = address; text.size() < MOST_STRING_BYTES; at++) {
            if ((at == address || at % platform.pageSize() == 0) && !isReadable(at, 1)) {
                return address(address);
            }
            byte next = NativeMemory.at(at, 1).get(ValueLayout.JAVA_BYTE, 0);
            if (next == 0) {
                return Escapes.quoted(text.toString(StandardCharsets.UTF_8));
            }
            text.write(next);
        }
        return Escapes.quoted(text.toString(StandardCharsets.UTF_8)) + "...";
    }

    private boolean isReadable(long address, int bytes) {
        return address > 0 && platform.allows(address, bytes, Platform.Access.READ);
    }
}
