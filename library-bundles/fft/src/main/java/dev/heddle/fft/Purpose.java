package dev.heddle.fft;

/** Why a program describes a transform to a handle: the two families of functions take the same arguments. */
enum Purpose {
    MAKE_PLAN,
    GET_SIZE
}
