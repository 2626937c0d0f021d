/** The driver's side of {@link dev.heddle.api.library}: how a library's calls arrive, and how its work gets to run. */
@NullMarked
package dev.heddle.driver.library;

import org.jspecify.annotations.NullMarked;
