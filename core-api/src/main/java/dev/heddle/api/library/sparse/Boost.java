package dev.heddle.api.library.sparse;

/** In an LU factorisation, pivots whose magnitude is at most the tolerance are replaced by the value. */
public record Boost(Scalar tolerance, Scalar value) {}
