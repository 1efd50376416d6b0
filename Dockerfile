FROM node:26-slim AS build
# bin/find-jdk.sh searches /opt/java.
COPY --from=eclipse-temurin:25-jdk-noble /opt/java/openjdk /opt/java/openjdk
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 --mount=type=cache,target=/root/.npm \
    ./mvnw --batch-mode --quiet -Dquick -Dmaven.test.skip package

# FFmpeg, OpenBLAS and TensorFlow Lite need glibc, which Alpine lacks.
FROM eclipse-temurin:25-jdk-noble
RUN useradd --uid 10001 --home-dir /data --create-home polyview
# The libraries rarely change, so their layer comes first.
COPY --from=build /src/target/lib /opt/polyview/lib
COPY --from=build /src/bin /opt/polyview/bin
COPY --from=build /src/src/main/resources/META-INF/licenses /opt/polyview/licenses
COPY --from=build /src/target/polyview.jar /opt/polyview/polyview.jar
USER 10001
ENV SERVER_ADDRESS=0.0.0.0 SPRING_PROFILES_ACTIVE=json-logs
EXPOSE 8080
VOLUME /data
ENTRYPOINT ["/opt/polyview/bin/polyview"]
CMD ["serve", "--data-dir", "/data"]
