/** The files of a view as they arrive in a request or are stored, and the store of their frame features. */
package dev.polyview.service.recordings;
