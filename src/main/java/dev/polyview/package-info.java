/** The entry point of the {@code polyview} command. */
package dev.polyview;
