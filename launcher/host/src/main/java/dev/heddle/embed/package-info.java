/**
 * Heddle inside a Java program. Start with {@link dev.heddle.embed.Heddle#builder}.
 *
 * <p>All types are thread-safe. What the device or the driver refuses is a {@link dev.heddle.api.HeddleException}. The
 * use of anything that has been closed is an {@link IllegalStateException}.
 */
@NullMarked
package dev.heddle.embed;

import org.jspecify.annotations.NullMarked;
