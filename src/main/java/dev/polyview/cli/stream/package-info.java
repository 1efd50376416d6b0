/** The command {@code polyview stream}, which sends its standard input to a live stream and prints the events. */
package dev.polyview.cli.stream;
