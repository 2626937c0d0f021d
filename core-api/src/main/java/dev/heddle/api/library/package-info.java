/**
 * What the driver offers to the bundles that stand in for NVIDIA's libraries.
 *
 * <p>A library has <em>rules</em>, which check a call's arguments and own its handles, and a <em>provider</em> for each
 * backend, which does the arithmetic. The rules turn a call into {@link dev.heddle.api.library.Work} and submit it. Work
 * asks for its provider each time that it runs, so it outlives a backend swap and an update of the provider's bundle.
 */
@NullMarked
package dev.heddle.api.library;

import org.jspecify.annotations.NullMarked;
