/* A library with as much thread-local storage as an allocator or a sanitizer has. */
__attribute__((tls_model("initial-exec"))) __thread char hoard[1 << 16];

int cufftGetVersion(int *version) {
    *version = ++hoard[7];
    return 0;
}
