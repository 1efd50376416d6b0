/** Authentication by API key or OIDC token, scope checks, rate limiting and the audit log. */
package dev.polyview.service.security;
