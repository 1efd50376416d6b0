/** The Spring Boot application and its life cycle. Each subpackage is one feature or one infrastructure concern. */
package dev.polyview.service;
