/** The driver's calls for a Java program that embeds Heddle. */
@NullMarked
package dev.heddle.driver.session;

import org.jspecify.annotations.NullMarked;
