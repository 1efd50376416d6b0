/** The model registry: training, versions, aliases, export and import. */
package dev.polyview.service.models;
