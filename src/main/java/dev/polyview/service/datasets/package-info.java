/** Datasets and their revisioned sequences: listing, editing, health reports and deletion. */
package dev.polyview.service.datasets;
