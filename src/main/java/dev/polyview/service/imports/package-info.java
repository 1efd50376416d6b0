/**
 * Adds sequences to datasets, from archives or single uploads. Files are staged, merged with the stored sequences, and
 * committed in one transaction.
 */
package dev.polyview.service.imports;
