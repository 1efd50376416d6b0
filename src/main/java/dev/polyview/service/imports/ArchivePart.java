package dev.polyview.service.imports;

record ArchivePart(String sha256) {}
