/** The HTTP client that the command line and the tests use, with multipart and resumable uploads. */
package dev.polyview.client;
