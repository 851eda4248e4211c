<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.muster</groupId>
    <artifactId>muster</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>muster-stacks-elfutils</artifactId>
  <dependencies>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-stacks</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-testkit</artifactId><version>${project.version}</version><scope>test</scope></dependency>
  </dependencies>
</project>
