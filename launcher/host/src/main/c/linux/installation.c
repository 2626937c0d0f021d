/* Where Heddle is installed, and which build that is. */
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "internal.h"

static char home[PATH_MAX];
static uint64_t fixed_part;
static uint64_t bundles_part;
static char installed_hash[17];

void report(const char *format, ...) {
    char message[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "heddle: %s\n", message);
}

/* At load, because the library's path may be relative to a directory that the program then leaves. */
__attribute__((constructor)) static void find_home(void) {
    Dl_info library;
    if (dladdr(home, &library) && realpath(library.dli_fname, home)) {
        *strrchr(home, '/') = '\0';
        *strrchr(home, '/') = '\0';
    }
}

const char *installation_home(void) {
    return home;
}

/* FNV-1a. */
static uint64_t hash_bytes(const unsigned char *bytes, size_t count) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ bytes[i]) * 0x100000001b3;
    }
    return hash;
}

/* Where a jar's central directory starts, or 0 for any other file. It has the name, size and CRC of each entry. */
static size_t central_directory(const unsigned char *file, size_t size) {
    enum { END_RECORD_BYTES = 22, DIRECTORY_OFFSET = 16 };
    uint32_t offset = 0;
    if (size >= END_RECORD_BYTES && memcmp(file + size - END_RECORD_BYTES, "PK\5\6", 4) == 0) {
        memcpy(&offset, file + size - END_RECORD_BYTES + DIRECTORY_OFFSET, sizeof offset);
    }
    return offset < size ? offset : 0;
}

/* A file that cannot be read adds nothing here, and is reported by whoever needs it. */
static uint64_t hash_file(int folder, const char *path) {
    uint64_t hash = 0;
    int file = openat(folder, path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return hash;
    }
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        size_t size = status.st_size;
        unsigned char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
        if (bytes != MAP_FAILED) {
            size_t start = central_directory(bytes, size);
            hash = hash_bytes(bytes + start, size - start);
            munmap(bytes, size);
        }
    }
    close(file);
    return hash;
}

/* A sum, since folders list their files in no fixed order. */
static uint64_t hash_folder(int parent, const char *name) {
    uint64_t hash = 0;
    DIR *folder = fdopendir(openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (folder) {
        for (struct dirent *entry; (entry = readdir(folder));) {
            hash += hash_file(dirfd(folder), entry->d_name);
        }
        closedir(folder);
    }
    return hash;
}

static void compute_hashes(void) {
    int folder = open(home, O_PATH | O_CLOEXEC);
    fixed_part = hash_file(folder, "jdk/release") + hash_folder(folder, "boot");
    bundles_part = hash_folder(folder, "bundles");
    close(folder);
    snprintf(installed_hash, sizeof installed_hash, "%016" PRIx64, fixed_part + bundles_part);
}

const char *installation_hash(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compute_hashes);
    return installed_hash;
}

uint64_t heddle_hash_installation(int with_bundles) {
    installation_hash();
    return fixed_part + (with_bundles ? bundles_part : 0);
}

uint64_t heddle_hash_jar(const char *path) {
    return hash_file(AT_FDCWD, path);
}
