<?xml version="1.0" encoding="UTF-8"?>
<!-- Build with JDK 25: mvn -Dmuster.home=/path/to/installation package -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>dialect-aprun</artifactId>
  <version>1.0.0</version>

  <properties>
    <muster.version>0.1.0</muster.version>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- The same sources then give the same jar, which every host must have. -->
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
  </properties>

  <repositories>
    <repository>
      <id>muster</id>
      <url>file://${muster.home}/share/muster/maven</url>
    </repository>
  </repositories>

  <dependencies>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-dialect</artifactId><version>${muster.version}</version><scope>provided</scope></dependency>
    <dependency><groupId>org.osgi</groupId><artifactId>osgi.annotation</artifactId><version>8.1.0</version><scope>provided</scope></dependency>
    <dependency><groupId>dev.muster</groupId><artifactId>muster-testkit</artifactId><version>${muster.version}</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version></plugin>
      <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.6</version></plugin>
      <!-- Writes the manifest: the component from @Provides, and the API's packages with their versions. -->
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <version>7.4.0</version>
        <executions><execution><goals><goal>bnd-process</goal></goals></execution></executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive><manifestFile>${project.build.outputDirectory}/META-INF/MANIFEST.MF</manifestFile></archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
