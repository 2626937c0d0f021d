package dev.heddle.launcher;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Checks that bundles fit together before a program is moved onto them. The JVM would find a missing method only when
 * a launch reached it, and a build that changes an interface writes the two sides' jars one after the other.
 */
final class Linkage {
    private static final String CLASS = ".class";
    private static final String API = "dev/heddle/api/";

    private final Catalog catalog;
    private final Map<BundleFile, Map<String, ClassModel>> bundles = new HashMap<>();
    private final Map<String, Optional<ClassModel>> classPath = new HashMap<>();

    private Linkage(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Checks the changed bundles, and all that import from them. */
    static void check(Catalog catalog, List<BundleFile> changed) {
        Linkage linkage = new Linkage(catalog);
        for (BundleFile bundle : catalog.bundles()) {
            if (!Collections.disjoint(catalog.closure(bundle), changed)) {
                try {
                    linkage.classesOf(bundle).values().forEach(type -> linkage.check(bundle, type));
                } catch (IllegalArgumentException e) {
                    throw new HeddleException(
                            Status.INVALID_VALUE, bundle.origin() + " has a damaged class: " + e.getMessage(), e);
                }
            }
        }
    }

    private void check(BundleFile user, ClassModel type) {
        for (PoolEntry entry : type.constantPool()) {
            if (entry instanceof ClassEntry used
                    && isShared(user, used)
                    && find(user, used).isEmpty()) {
                throw misfit(user, used, "");
            }
            if (entry instanceof MemberRefEntry member
                    && isShared(user, member.owner())
                    && !has(user, member.owner(), member)) {
                throw misfit(user, member.owner(), "." + member.name() + " " + member.type());
            }
        }
    }

    /** Whether the class is core-api's or another bundle's. */
    private boolean isShared(BundleFile user, ClassEntry type) {
        return !classesOf(user).containsKey(type.asInternalName())
                && (type.asInternalName().startsWith(API) || exporter(type).isPresent());
    }

    private boolean has(BundleFile user, ClassEntry owner, MemberRefEntry member) {
        ClassModel type = find(user, owner).orElse(null);
        if (type == null) {
            return false;
        }
        boolean declares = type.methods().stream()
                        .anyMatch(method -> method.methodName().equals(member.name())
                                && method.methodType().equals(member.type()))
                || type.fields().stream()
                        .anyMatch(field -> field.fieldName().equals(member.name())
                                && field.fieldType().equals(member.type()));
        BundleFile home = exporter(owner).orElse(user);
        return declares
                || Stream.concat(type.superclass().stream(), type.interfaces().stream())
                        .anyMatch(parent -> has(home, parent, member));
    }

    private Optional<ClassModel> find(BundleFile user, ClassEntry type) {
        String name = type.asInternalName();
        return Optional.ofNullable(classesOf(exporter(type).orElse(user)).get(name))
                .or(() -> classPath.computeIfAbsent(name, Linkage::fromClassPath));
    }

    private Optional<BundleFile> exporter(ClassEntry type) {
        String name = type.asInternalName();
        return catalog.exporter(
                name.substring(0, Math.max(0, name.lastIndexOf('/'))).replace('/', '.'));
    }

    private Map<String, ClassModel> classesOf(BundleFile bundle) {
        return bundles.computeIfAbsent(bundle, Linkage::readClasses);
    }

    private static Map<String, ClassModel> readClasses(BundleFile bundle) {
        Map<String, ClassModel> classes = new HashMap<>();
        try (ZipFile jar = new ZipFile(bundle.path().toFile())) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                byte[] bytes = jar.getInputStream(entry).readAllBytes();
                CRC32 checksum = new CRC32();
                checksum.update(bytes);
                if (checksum.getValue() != entry.getCrc()) {
                    throw new IOException(entry.getName() + " is damaged");
                }
                if (entry.getName().endsWith(CLASS) && !entry.getName().startsWith("META-INF/")) {
                    ClassModel type = ClassFile.of().parse(bytes);
                    classes.put(type.thisClass().asInternalName(), type);
                }
            }
        } catch (IOException e) {
            throw BundleFile.unreadable(bundle.origin(), e);
        }
        return classes;
    }

    private static Optional<ClassModel> fromClassPath(String name) {
        try (InputStream in = Host.class.getClassLoader().getResourceAsStream(name + CLASS)) {
            return in == null ? Optional.empty() : Optional.of(ClassFile.of().parse(in.readAllBytes()));
        } catch (IOException e) {
            throw new HeddleException(Status.FILE_NOT_FOUND, "cannot read the class " + name + ": " + e, e);
        }
    }

    private HeddleException misfit(BundleFile user, ClassEntry type, String member) {
        String owner = exporter(type)
                .map(exporter -> exporter.name() + " lacks; update the two together")
                .orElse("the program's core-api lacks; restart the program");
        String used = type.asInternalName().replace('/', '.') + member;
        return new HeddleException(Status.NOT_FOUND, user.name() + " uses " + used + ", which " + owner);
    }
}
