/** The driver's calls for a Java program that embeds Heddle. The launcher's {@code dev.heddle.embed} makes them safe. */
@NullMarked
package dev.heddle.api.session;

import org.jspecify.annotations.NullMarked;
