/** Live recognition over a WebSocket. A stream's state is in its connection, and nothing of it is stored or logged. */
package dev.polyview.service.streams;
