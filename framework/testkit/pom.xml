<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.muster</groupId>
    <artifactId>muster</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>muster-testkit</artifactId>
  <dependencies>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-ras</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-rmaps</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-plm</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-odls</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-oob</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-rmcast</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-sstore</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-routed</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-grpcomm</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-pmi</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-iof</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-errmgr</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-ess</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><scope>compile</scope></dependency>
    <dependency><groupId>org.assertj</groupId><artifactId>assertj-core</artifactId><scope>compile</scope></dependency>
  </dependencies>
</project>
