<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.muster</groupId>
    <artifactId>muster</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>muster-itests</artifactId>
  <properties>
    <bnd.skip>true</bnd.skip>
    <itests.forks>3</itests.forks>
  </properties>
  <dependencies>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-distribution</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-testkit</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>biz.aQute.bnd</groupId><artifactId>biz.aQute.bndlib</artifactId><scope>test</scope></dependency>
    <dependency><groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.ops4j.pax.exam</groupId><artifactId>pax-exam-container-native</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.ops4j.pax.exam</groupId><artifactId>pax-exam-junit4</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.ops4j.pax.exam</groupId><artifactId>pax-exam-link-assembly</artifactId><scope>test</scope></dependency>
    <dependency><groupId>javax.inject</groupId><artifactId>javax.inject</artifactId><scope>test</scope></dependency>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.junit.vintage</groupId><artifactId>junit-vintage-engine</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId><scope>test</scope></dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <runOrder>alphabetical</runOrder>
          <properties>
            <configurationParameters>
              jqwik.database =
              jqwik.reporting.onlyfailures = true
              junit.jupiter.execution.timeout.default = 5m
            </configurationParameters>
          </properties>
        </configuration>
        <executions>
          <!-- Much of these tests' time is waiting. Each JVM has test hosts of its own. -->
          <execution>
            <id>default-test</id>
            <configuration>
              <forkCount>${itests.forks}</forkCount>
              <excludedGroups>alone</excludedGroups>
            </configuration>
          </execution>
          <execution>
            <id>alone</id>
            <goals><goal>test</goal></goals>
            <configuration>
              <groups>alone</groups>
              <reportNameSuffix>alone</reportNameSuffix>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
