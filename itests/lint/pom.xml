<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.muster</groupId>
    <artifactId>muster</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>muster-lint</artifactId>
  <packaging>pom</packaging>
  <description>Error Prone and NullAway over the source of all modules at once, since each compilation loads them anew</description>
  <properties>
    <bnd.skip>true</bnd.skip>
    <tree>${project.basedir}/../..</tree>
  </properties>
  <!-- Every library that any module compiles against. -->
  <dependencies>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId></dependency>
    <dependency><groupId>org.osgi</groupId><artifactId>osgi.core</artifactId></dependency>
    <dependency><groupId>org.apache.felix</groupId><artifactId>org.apache.felix.framework</artifactId></dependency>
    <dependency><groupId>commons-cli</groupId><artifactId>commons-cli</artifactId></dependency>
    <dependency><groupId>com.google.code.gson</groupId><artifactId>gson</artifactId></dependency>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><scope>compile</scope></dependency>
    <dependency><groupId>org.assertj</groupId><artifactId>assertj-core</artifactId><scope>compile</scope></dependency>
    <dependency><groupId>biz.aQute.bnd</groupId><artifactId>biz.aQute.bndlib</artifactId><scope>test</scope></dependency>
    <dependency><groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.ops4j.pax.exam</groupId><artifactId>pax-exam-container-native</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.ops4j.pax.exam</groupId><artifactId>pax-exam-junit4</artifactId><scope>test</scope></dependency>
    <dependency><groupId>javax.inject</groupId><artifactId>javax.inject</artifactId><scope>test</scope></dependency>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><scope>test</scope></dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compileSourceRoots><root>${tree}</root></compileSourceRoots>
          <compilerArgs combine.children="append">
            <arg>-XDcompilePolicy=simple</arg>
            <arg>--should-stop=ifError=FLOW</arg>
          </compilerArgs>
          <annotationProcessorPaths>
            <path><groupId>com.google.errorprone</groupId><artifactId>error_prone_core</artifactId><version>2.53.0</version></path>
            <path><groupId>com.uber.nullaway</groupId><artifactId>nullaway</artifactId><version>0.14.4</version></path>
          </annotationProcessorPaths>
        </configuration>
        <executions>
          <execution>
            <id>main</id>
            <goals><goal>compile</goal></goals>
            <configuration>
              <includes>
                <include>*/src/main/java/**/*.java</include>
                <include>*/*/src/main/java/**/*.java</include>
              </includes>
              <compilerArgs combine.children="append">
                <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.muster -XepOpt:NullAway:JSpecifyMode=true</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>tests</id>
            <goals><goal>testCompile</goal></goals>
            <configuration>
              <testIncludes>
                <include>*/src/test/java/**/*.java</include>
                <include>*/*/src/test/java/**/*.java</include>
              </testIncludes>
              <compilerArgs combine.children="append">
                <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=dev.muster</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
  <profiles>
    <profile>
      <!-- The modules after the runtime are built one by one, which leaves a core for this one. -->
      <id>late</id>
      <activation><property><name>env.CI</name><value>true</value></property></activation>
      <dependencies>
        <dependency>
          <groupId>dev.muster</groupId><artifactId>muster-runtime</artifactId><version>${project.version}</version><type>pom</type>
          <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
