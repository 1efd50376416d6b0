package dev.polyview.service.security;

import dev.polyview.service.config.PolyviewProperties;
import dev.polyview.service.errors.ApiProblemException;
import dev.polyview.service.web.RequestLoggingFilter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.core.Authentication;
import org.springframework.security.oauth2.server.resource.authentication.BearerTokenAuthenticationToken;
import org.springframework.security.oauth2.server.resource.web.authentication.BearerTokenAuthenticationFilter;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.OrRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.CorsConfigurationSource;
import org.springframework.web.servlet.HandlerExceptionResolver;

/**
 * Requires authentication for everything except the health probes, static files and OpenAPI description, which contain
 * no user data, and the handshake of a stream, which {@link StreamAuthorizer} authenticates later.
 */
@Configuration(proxyBeanMethods = false)
class SecurityConfiguration {
    private static final RequestMatcher PUBLIC_PATHS = new OrRequestMatcher(Stream.of(
                    "/actuator/health/**",
                    "/",
                    "/index.html",
                    "/dashboard/**",
                    "/webjars/**",
                    "/docs",
                    "/swagger-ui/**",
                    "/v3/api-docs/**",
                    "/v3/api-docs.yaml")
            .<RequestMatcher>map(PathPatternRequestMatcher::pathPattern)
            .toList());

    private static final String CONTENT_SECURITY_POLICY =
            "default-src 'self'; img-src 'self' data:; media-src blob:; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

    @Bean
    SecurityFilterChain securityFilterChain(
            HttpSecurity http,
            PolyviewProperties properties,
            TokenAuthenticator authenticator,
            RateLimiter rateLimiter,
            @Qualifier("handlerExceptionResolver") HandlerExceptionResolver errorResolver) {
        ApiProblemException unauthenticated = new ApiProblemException(
                HttpStatus.UNAUTHORIZED,
                "the API key is missing, invalid, expired or revoked; send the header 'Authorization: Bearer KEY'");
        ApiProblemException metricsForbidden = new ApiProblemException(
                HttpStatus.FORBIDDEN, "metrics require an unrestricted key with the scope read");
        BearerTokenAuthenticationFilter authenticationFilter =
                new BearerTokenAuthenticationFilter(authenticator, SecurityConfiguration::readBearerToken);
        authenticationFilter.setAuthenticationFailureHandler(
                (request, response, exception) -> errorResolver.resolveException(
                        request,
                        response,
                        null,
                        exception.getCause() instanceof RuntimeException cause ? cause : unauthenticated));
        // CSRF protection is unnecessary, because browsers never attach the key automatically.
        return http.csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .headers(headers ->
                        headers.contentSecurityPolicy(policy -> policy.policyDirectives(CONTENT_SECURITY_POLICY)))
                .cors(cors -> cors.configurationSource(createCorsSource(properties.allowedOrigins())))
                .addFilter(authenticationFilter)
                .addFilterAfter(new RateLimitFilter(rateLimiter, errorResolver), BearerTokenAuthenticationFilter.class)
                .authorizeHttpRequests(requests -> requests.dispatcherTypeMatchers(DispatcherType.ERROR)
                        .permitAll()
                        .requestMatchers(PUBLIC_PATHS, StreamAuthorizer.HANDSHAKE)
                        .permitAll()
                        .requestMatchers("/actuator/**")
                        .access((_, _) -> new AuthorizationDecision(Caller.findCurrent()
                                .filter(caller -> caller.hasScope(Scope.READ) && !caller.restricted())
                                .isPresent()))
                        .anyRequest()
                        .authenticated())
                .exceptionHandling(handling -> handling.authenticationEntryPoint((request, response, _) ->
                                errorResolver.resolveException(request, response, null, unauthenticated))
                        .accessDeniedHandler((request, response, _) ->
                                errorResolver.resolveException(request, response, null, metricsForbidden)))
                .build();
    }

    /** Observations would time every filter of every request. */
    @Bean
    SecurityObservationSettings observationSettings() {
        return SecurityObservationSettings.noObservations();
    }

    @Bean
    OperationCustomizer scopeDocumentation() {
        return (operation, handler) -> {
            operation.addExtension(
                    "x-scopes",
                    OperationPolicy.of(handler).scopes().stream()
                            .map(Scope::toString)
                            .toList());
            return operation;
        };
    }

    /**
     * Other origins get no CORS headers, so the browser blocks them. Rejecting them here would break same-origin pages
     * behind a proxy.
     */
    private static CorsConfigurationSource createCorsSource(List<String> allowedOrigins) {
        CorsConfiguration configuration = new CorsConfiguration();
        configuration.setAllowedOrigins(allowedOrigins);
        configuration.addAllowedMethod(CorsConfiguration.ALL);
        configuration.addAllowedHeader(CorsConfiguration.ALL);
        configuration.setExposedHeaders(
                List.of(HttpHeaders.LOCATION, HttpHeaders.RETRY_AFTER, RequestLoggingFilter.REQUEST_ID_HEADER));
        return request ->
                configuration.checkOrigin(request.getHeader(HttpHeaders.ORIGIN)) == null ? null : configuration;
    }

    private static @Nullable Authentication readBearerToken(HttpServletRequest request) {
        String token = TokenAuthenticator.parseBearerToken(request.getHeader(HttpHeaders.AUTHORIZATION));
        return token == null || PUBLIC_PATHS.matches(request) ? null : new BearerTokenAuthenticationToken(token);
    }
}
