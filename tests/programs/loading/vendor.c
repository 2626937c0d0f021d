/* Stands for a program's own copy of one of NVIDIA's libraries. */
int cufftGetVersion(int *version) {
    *version = 42;
    return 0;
}
