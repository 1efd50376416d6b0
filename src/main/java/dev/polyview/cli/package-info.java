/** The subcommands of {@code polyview}. Most are clients of the HTTP API; some also start a server in the process. */
package dev.polyview.cli;
