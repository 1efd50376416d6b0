/** Content-addressed blobs in PostgreSQL, and temporary files. */
package dev.polyview.service.storage;
