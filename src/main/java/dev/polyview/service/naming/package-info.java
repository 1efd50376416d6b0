/** Validation and normalisation of user-chosen names, and the syntax of model references. */
package dev.polyview.service.naming;
