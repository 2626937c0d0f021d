package dev.heddle.api.library.sparse;

/**
 * One triangle of a square CSR matrix, for solving. The matrix's other entries are ignored.
 *
 * @param unit whether the diagonal counts as ones
 * @param transposed whether the system to solve is the triangle's transpose
 * @param analysis a number that no triangle with another pattern has, by which a provider may remember what it has learnt
 */
public record Triangle(Sparse matrix, boolean upper, boolean unit, boolean transposed, long analysis) {}
