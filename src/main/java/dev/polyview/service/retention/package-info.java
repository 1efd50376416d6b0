/** Erasure of an actor's data, and periodic deletion of unreferenced data. */
package dev.polyview.service.retention;
