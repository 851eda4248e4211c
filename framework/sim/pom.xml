<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.muster</groupId>
    <artifactId>muster</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>muster-sim</artifactId>
  <dependencies>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-runtime</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-compress-none</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-errmgr-abort</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-errmgr-autor</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-errmgr-continue</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-errmgr-restart</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-sensor-heartbeat</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-grpcomm-recdub</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-grpcomm-tree</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-ras-hosts</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-rmaps-round-robin</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-routed-tree</artifactId><version>${project.version}</version><scope>test</scope></dependency>
  </dependencies>
</project>
