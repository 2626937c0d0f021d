package dev.heddle.tests.live;

import dev.heddle.tests.support.Checkout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.Deflater;

/** Makes other builds of the installation's bundles. */
final class Variants {
    /** Marks that make a variant fail instead. */
    static final int THROWS = -1;

    static final int HANGS = -2;
    static final int HAS_NO_DEVICE = -3;

    /** The variant works, but leaves a thread behind. */
    static final int LEAKS = -4;

    private Variants() {}

    static Path original(String bundle) {
        return Checkout.HOME.resolve("bundles/" + bundle + ".jar");
    }

    /** The jar of a bundle that leaves a mark, as {@link Marking} says. */
    static byte[] marking(String bundle, int mark) throws IOException {
        String activator = Marking.class.getName().replace('.', '/') + ".class";
        try (InputStream code = Marking.class.getResourceAsStream("/" + activator)) {
            return edited(bundle, (headers, entries) -> {
                headers.putValue("Original-Activator", headers.getValue("Bundle-Activator"));
                headers.putValue("Bundle-Activator", Marking.class.getName());
                headers.putValue("DynamicImport-Package", "org.osgi.framework,dev.heddle.api,dev.heddle.api.*");
                headers.putValue("Mark", Integer.toString(mark));
                entries.put(activator, code.readAllBytes());
            });
        }
    }

    interface Edit {
        void apply(Attributes headers, Map<String, byte[]> entries) throws IOException;
    }

    static byte[] edited(String bundle, Edit edit) throws IOException {
        Map<String, byte[]> entries = new LinkedHashMap<>();
        Manifest manifest;
        try (JarFile jar = new JarFile(original(bundle).toFile())) {
            manifest = new Manifest(jar.getManifest());
            for (JarEntry entry : Collections.list(jar.entries())) {
                entries.put(entry.getName(), jar.getInputStream(entry).readAllBytes());
            }
        }
        entries.remove(JarFile.MANIFEST_NAME);
        edit.apply(manifest.getMainAttributes(), entries);

        ByteArrayOutputStream manifestText = new ByteArrayOutputStream();
        manifest.write(manifestText);
        entries.put(JarFile.MANIFEST_NAME, manifestText.toByteArray());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream out = new JarOutputStream(bytes)) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                JarEntry timeless = new JarEntry(entry.getKey());
                timeless.setTime(0);
                out.putNextEntry(timeless);
                out.write(entry.getValue());
            }
        }
        return bytes.toByteArray();
    }
}
