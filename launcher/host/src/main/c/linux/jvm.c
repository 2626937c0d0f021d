/* Creates the JVM, or joins the program's, and starts the launcher in it. */
#include <dlfcn.h>
#include <execinfo.h>
#include <jni.h>
#include <limits.h>
#include <sched.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "internal.h"

enum { MOST_OPTIONS = 128, LEAST_JAVA = 25 };

static const char *const BOOT_JARS[] = {"launcher.jar", "core-api.jar", "org.apache.felix.framework.jar"};

static const char *const FIXED_OPTIONS[] = {
    "-XX:+UnlockDiagnosticVMOptions",
    /* A small guest. */
    "-XX:+UseSerialGC",
    "-Xms32m",
    "-XX:CompressedClassSpaceSize=64m",
    "-XX:ReservedCodeCacheSize=64m",
    /* The default lies below 4 GB, where a kernel's truncated pointer would hit it instead of faulting. */
    "-XX:HeapBaseMinAddress=27g",
    /* No signals, sockets, files or limits of its own. */
    "-Xrs",
    "-XX:+DisableAttachMechanism",
    "-XX:-UsePerfData",
    "-XX:-MaxFDLimit",
    /* With this the JVM treats the main thread like any other, and leaves its stack alone. */
    "-Dsun.java.launcher=heddle",
    /* Nothing on the program's streams. */
    "-Xlog:disable",
    "-XX:+DisplayVMOutputToStderr",
    "--enable-native-access=ALL-UNNAMED",
    "--sun-misc-unsafe-memory-access=allow",
    /* Mapped where it was made, the AOT cache needs no patching and its pages are shared between processes. */
    "-XX:ArchiveRelocationMode=0",
    /*
     * The quick compiler alone. Kernels are native code, and profiling for the other one would slow the start and the
     * first thousands of calls, to save a microsecond on each later launch.
     */
    "-XX:TieredStopAtLevel=1",
    "-XX:-AOTReplayTraining",
    /* It also inlines code that never runs, and calls stay interpreted for as long as it is busy. */
    "-XX:C1MaxInlineSize=8",
    /* Without these, each access to native memory would be half a dozen calls. */
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=inline,jdk.internal.misc.Unsafe::*",
    /* Felix reflects once on each of many members, and a method handle for each would cost more than it saves. */
    "-Djdk.reflect.useNativeAccessorOnly=true",
};

struct options {
    JavaVMOption list[MOST_OPTIONS];
    int count;
};

static JavaVM *vm;
static __thread jmp_buf *failed_creation;

bool has_java_option(const char *name) {
    const char *options = getenv("HEDDLE_JAVA_OPTIONS");
    return options && strstr(options, name);
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static void add_hook(struct options *options, const char *name, void *hook) {
    options->list[options->count++] = (JavaVMOption){(char *)name, hook};
}

/* The text is never freed: the JVM starts once. */
__attribute__((format(printf, 2, 3))) static void add_option(struct options *options, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) >= 0) {
        add_hook(options, text, NULL);
    }
    va_end(arguments);
}

/* The JVM ends the process when it cannot start. */
static void escape_failed_creation(void) {
    if (failed_creation) {
        longjmp(*failed_creation, 1);
    }
}

/* Once started, the JVM exits only at the end of a training run, which is already inside exit. */
static void exit_at_once(jint status) {
    escape_failed_creation();
    _exit(status);
}

static jint print_to_stderr(FILE *stream, const char *format, va_list arguments) {
    return stream == stdout || stream == stderr ? vdprintf(STDERR_FILENO, format, arguments)
                                                : vfprintf(stream, format, arguments);
}

/* Whether a library's constructor called, in which case no other thread can load libraries or look up symbols. */
static bool is_inside_dlopen(void) {
    void *frames[256];
    for (int i = backtrace(frames, COUNT(frames)) - 1; i >= 0; i--) {
        Dl_info frame;
        if (dladdr(frames[i], &frame) && frame.dli_sname && strcmp(frame.dli_sname, "dlopen") == 0) {
            return true;
        }
    }
    return false;
}

static bool has_processors_to_spare(void) {
    enum { PLENTY = 8 };
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) == 0 && CPU_COUNT(&usable) >= PLENTY;
}

static bool choose_options(struct options *options) {
    const char *home = installation_home();
    for (size_t i = 0; i < COUNT(FIXED_OPTIONS); i++) {
        add_option(options, "%s", FIXED_OPTIONS[i]);
    }
    if (has_processors_to_spare()) {
        /* Compiling then delays nothing, and a program's first launches soon leave the interpreter. */
        add_option(options, "-XX:Tier3InvocationThreshold=100");
        add_option(options, "-XX:Tier3MinInvocationThreshold=50");
    }
    add_hook(options, "abort", escape_failed_creation);
    add_hook(options, "exit", exit_at_once);
    add_hook(options, "vfprintf", print_to_stderr);
    add_option(options, "-Djava.class.path=%s/boot/%s:%s/boot/%s:%s/boot/%s", home, BOOT_JARS[0], home, BOOT_JARS[1],
               home, BOOT_JARS[2]);

    if (is_inside_dlopen()) {
        add_option(options, "-Dheddle.started.by.loader=true");
        /* Generating them loads a library, which must not be left to a compiler thread. */
        add_option(options, "-XX:-DelayCompilerStubsGeneration");
    }

    if (is_set("HEDDLE_CONTROL") || is_set("HEDDLE_WATCH")) {
        /* The JDK's caches of method handles would otherwise keep a replaced bundle's classes for an hour. */
        add_option(options, "-XX:SoftRefLRUPolicyMSPerMB=0");
    }

    struct rlimit address_space;
    bool is_limited = getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY;
    add_option(options, "-Xmx%s", is_limited ? "512m" : "4g");

    /* The JVM would run a stale cache's classes without noticing that their jars have changed, hence the name. */
    char cache[PATH_MAX];
    snprintf(cache, sizeof cache, "%s/aot/%s.aot", home, installation_hash());
    if (access(cache, R_OK) == 0 && !has_java_option("-XX:AOTMode")) {
        add_option(options, "-XX:AOTCache=%s", cache);
    }

    const char *extra = getenv("HEDDLE_JAVA_OPTIONS");
    char *rest = strdupa(extra ? extra : "");
    for (const char *option; (option = strtok_r(rest, " \t\n", &rest));) {
        if (options->count == MOST_OPTIONS) {
            report("HEDDLE_JAVA_OPTIONS holds too many options");
            return false;
        }
        add_option(options, "%s", option);
    }
    return true;
}

static JNIEnv *create(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/native/libheddle-jvm.so", installation_home());
    void *library = dlopen(path, RTLD_NOW);
    if (!library) {
        report("cannot load JDK 25 from %s/jdk: %s; run ./heddle libdir to repair the installation",
               installation_home(), dlerror());
        return NULL;
    }
    struct options options = {.count = 0};
    if (!choose_options(&options)) {
        return NULL;
    }
    JavaVMInitArgs arguments = {JNI_VERSION_24, options.count, options.list, JNI_FALSE};
    jint (*create_vm)(JavaVM **, JNIEnv **, JavaVMInitArgs *) = dlsym(library, "JNI_CreateJavaVM");
    faults_share_with(dlsym(library, "JVM_handle_linux_signal"));

    jmp_buf failure;
    failed_creation = &failure;
    if (setjmp(failure) == 0) {
        JNIEnv *env;
        if (create_vm(&vm, &env, &arguments) == JNI_OK) {
            failed_creation = NULL;
            return env;
        }
    }
    failed_creation = NULL;
    report("the JVM could not start; it needs 3 GB of address space (ulimit -v) and valid HEDDLE_JAVA_OPTIONS");
    return NULL;
}

bool jvm_is_shared(void) {
    void *library = dlopen("libjvm.so", RTLD_NOW | RTLD_NOLOAD);
    if (library) {
        jint (*created_vms)(JavaVM **, jsize, jsize *) = dlsym(library, "JNI_GetCreatedJavaVMs");
        jsize count;
        created_vms(&vm, 1, &count);
    }
    return library != NULL;
}

/* Such as 17. Java 8 calls itself 1.8. */
static int java_release(JNIEnv *env) {
    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID get = (*env)->GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    jstring value = (*env)->CallStaticObjectMethod(env, system, get, (*env)->NewStringUTF(env, "java.specification.version"));
    const char *text = (*env)->GetStringUTFChars(env, value, NULL);
    int release = atoi(strncmp(text, "1.", 2) == 0 ? text + 2 : text);
    (*env)->ReleaseStringUTFChars(env, value, text);
    return release;
}

static JNIEnv *join(void) {
    JNIEnv *env;
    if (!vm || !jvm_attach() || (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) {
        report("this program has loaded a JVM that is not running, and a process can have only one");
        return NULL;
    }
    int release = java_release(env);
    if (release < LEAST_JAVA) {
        report("Heddle must share this program's JVM, which is Java %d; start the program with Java %d or later",
               release, LEAST_JAVA);
        return NULL;
    }
    return env;
}

static jobject url_of(JNIEnv *env, const char *path) {
    jclass file_type = (*env)->FindClass(env, "java/io/File");
    jmethodID new_file = (*env)->GetMethodID(env, file_type, "<init>", "(Ljava/lang/String;)V");
    jmethodID to_uri = (*env)->GetMethodID(env, file_type, "toURI", "()Ljava/net/URI;");
    jmethodID to_url = (*env)->GetMethodID(env, (*env)->FindClass(env, "java/net/URI"), "toURL", "()Ljava/net/URL;");
    jobject file = (*env)->NewObject(env, file_type, new_file, (*env)->NewStringUTF(env, path));
    return (*env)->CallObjectMethod(env, (*env)->CallObjectMethod(env, file, to_uri), to_url);
}

/* A class loader of Heddle's own keeps its classes apart from those of a Java program. */
static jclass load_dispatcher_privately(JNIEnv *env) {
    jobjectArray jars = (*env)->NewObjectArray(env, COUNT(BOOT_JARS), (*env)->FindClass(env, "java/net/URL"), NULL);
    for (size_t i = 0; i < COUNT(BOOT_JARS); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/boot/%s", installation_home(), BOOT_JARS[i]);
        (*env)->SetObjectArrayElement(env, jars, i, url_of(env, path));
    }
    jclass type = (*env)->FindClass(env, "java/net/URLClassLoader");
    jmethodID new_loader = (*env)->GetMethodID(env, type, "<init>", "([Ljava/net/URL;Ljava/lang/ClassLoader;)V");
    jmethodID load = (*env)->GetMethodID(env, type, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
    jobject loader = (*env)->NewObject(env, type, new_loader, jars, NULL);
    return (*env)->CallObjectMethod(env, loader, load, (*env)->NewStringUTF(env, "dev.heddle.launcher.Dispatcher"));
}

static dispatcher *start_launcher(JNIEnv *env, jclass type, const char *method) {
    jmethodID start = type ? (*env)->GetStaticMethodID(env, type, method, "(Ljava/lang/String;)J") : NULL;
    jlong address = 0;
    if (start) {
        address = (*env)->CallStaticLongMethod(env, type, start, (*env)->NewStringUTF(env, installation_home()));
    }
    if ((*env)->ExceptionCheck(env)) {
        report("the installation in %s cannot start; run ./heddle libdir to repair it", installation_home());
        (*env)->ExceptionDescribe(env);
        return NULL;
    }
    return (dispatcher *)address;
}

dispatcher *jvm_start(void) {
    if (jvm_is_shared()) {
        JNIEnv *env = join();
        return env ? start_launcher(env, load_dispatcher_privately(env), "join") : NULL;
    }
    JNIEnv *env = create();
    return env ? start_launcher(env, (*env)->FindClass(env, "dev/heddle/launcher/Dispatcher"), "start") : NULL;
}

bool jvm_knows_thread(void) {
    void *env;
    return (*vm)->GetEnv(vm, &env, JNI_VERSION_1_8) == JNI_OK;
}

bool jvm_attach(void) {
    void *env;
    return (*vm)->AttachCurrentThreadAsDaemon(vm, &env, NULL) == JNI_OK;
}

void jvm_detach(void) {
    (*vm)->DetachCurrentThread(vm);
}
