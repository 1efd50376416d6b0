<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.polyview</groupId>
  <artifactId>polyview-client</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <description>Generates the Java and TypeScript clients from the API's description</description>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <jackson.version>2.23.1</jackson.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.datatype</groupId>
      <artifactId>jackson-datatype-jsr310</artifactId>
      <version>${jackson.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.client5</groupId>
      <artifactId>httpclient5</artifactId>
      <version>5.7</version>
    </dependency>
    <dependency>
      <groupId>jakarta.annotation</groupId>
      <artifactId>jakarta.annotation-api</artifactId>
      <version>3.0.0</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>polyview-client</finalName>
    <plugins>
      <plugin>
        <groupId>org.openapitools</groupId>
        <artifactId>openapi-generator-maven-plugin</artifactId>
        <version>7.27.0</version>
        <configuration>
          <inputSpec>${project.basedir}/../api-spec/openapi.yaml</inputSpec>
          <cleanupOutput>true</cleanupOutput>
          <generateApiTests>false</generateApiTests>
          <generateModelTests>false</generateModelTests>
        </configuration>
        <executions>
          <execution>
            <id>java</id>
            <goals>
              <goal>generate</goal>
            </goals>
            <configuration>
              <generatorName>java</generatorName>
              <!-- The generator's native library sends a file's path instead of its bytes. -->
              <library>apache-httpclient</library>
              <output>${project.build.directory}/java</output>
              <invokerPackage>dev.polyview.client</invokerPackage>
              <apiPackage>dev.polyview.client.api</apiPackage>
              <modelPackage>dev.polyview.client.model</modelPackage>
              <configOptions>
                <useJakartaEe>true</useJakartaEe>
                <openApiNullable>false</openApiNullable>
                <containerDefaultToNull>true</containerDefaultToNull>
                <enumUnknownDefaultCase>true</enumUnknownDefaultCase>
              </configOptions>
            </configuration>
          </execution>
          <execution>
            <id>typescript</id>
            <goals>
              <goal>generate</goal>
            </goals>
            <configuration>
              <generatorName>typescript-fetch</generatorName>
              <output>${project.build.directory}/typescript</output>
              <addCompileSourceRoot>false</addCompileSourceRoot>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
