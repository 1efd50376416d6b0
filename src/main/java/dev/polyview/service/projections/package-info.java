/** Stored projections: fitted fusions that several models can share. */
package dev.polyview.service.projections;
