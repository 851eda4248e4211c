<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.muster</groupId>
  <artifactId>muster</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>A parallel job launcher made of swappable OSGi components</description>

  <modules>
    <module>framework/cli</module>
    <module>framework/client</module>
    <module>framework/compress</module>
    <module>framework/core</module>
    <module>framework/dialect</module>
    <module>framework/dvm</module>
    <module>framework/errmgr</module>
    <module>framework/ess</module>
    <module>framework/filem</module>
    <module>framework/files</module>
    <module>framework/grpcomm</module>
    <module>framework/hook</module>
    <module>framework/iof</module>
    <module>framework/mca</module>
    <module>framework/odls</module>
    <module>framework/oob</module>
    <module>framework/plm</module>
    <module>framework/pmi</module>
    <module>framework/posix</module>
    <module>framework/ras</module>
    <module>framework/rmaps</module>
    <module>framework/rmcast</module>
    <module>framework/routed</module>
    <module>framework/runtime</module>
    <module>framework/sensor</module>
    <module>framework/server</module>
    <module>framework/sim</module>
    <module>framework/snapshots</module>
    <module>framework/sstore</module>
    <module>framework/testkit</module>
    <module>components/compress-gzip</module>
    <module>components/compress-none</module>
    <module>components/compress-zstd</module>
    <module>components/dialect-hydra</module>
    <module>components/dialect-intel</module>
    <module>components/dialect-ompi</module>
    <module>components/dialect-pals</module>
    <module>components/errmgr-abort</module>
    <module>components/errmgr-autor</module>
    <module>components/errmgr-continue</module>
    <module>components/errmgr-restart</module>
    <module>components/ess-alps</module>
    <module>components/ess-daemon</module>
    <module>components/ess-env</module>
    <module>components/ess-singleton</module>
    <module>components/ess-slurm</module>
    <module>components/filem-broadcast</module>
    <module>components/grpcomm-bruck</module>
    <module>components/grpcomm-hier</module>
    <module>components/grpcomm-recdub</module>
    <module>components/grpcomm-ring</module>
    <module>components/grpcomm-tree</module>
    <module>components/hook-script</module>
    <module>components/iof-console</module>
    <module>components/iof-files</module>
    <module>components/iof-json</module>
    <module>components/odls-spawn</module>
    <module>components/oob-stdio</module>
    <module>components/oob-tcp</module>
    <module>components/plm-slurm</module>
    <module>components/plm-ssh</module>
    <module>components/pmi-java</module>
    <module>components/pmi-pmi1</module>
    <module>components/pmi-pmi2</module>
    <module>components/pmi-pmix</module>
    <module>components/ras-hosts</module>
    <module>components/ras-lsf</module>
    <module>components/ras-pbs</module>
    <module>components/ras-sge</module>
    <module>components/ras-slurm</module>
    <module>components/rmaps-ppr</module>
    <module>components/rmaps-rankfile</module>
    <module>components/rmaps-round-robin</module>
    <module>components/rmaps-seq</module>
    <module>components/rmcast-tree</module>
    <module>components/rmcast-udp</module>
    <module>components/routed-binomial</module>
    <module>components/routed-direct</module>
    <module>components/routed-tree</module>
    <module>components/sstore-central</module>
    <module>components/sstore-stage</module>
    <module>components/sensor-heartbeat</module>
    <module>components/sensor-resusage</module>
    <module>distribution</module>
    <module>itests</module>
  </modules>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <bnd.version>7.4.0</bnd.version>
    <pax-exam.version>4.14.0</pax-exam.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency><groupId>org.junit</groupId><artifactId>junit-bom</artifactId><version>6.1.3</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.assertj</groupId><artifactId>assertj-core</artifactId><version>3.27.7</version></dependency>
      <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId><version>2.0.20</version></dependency>
      <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId><version>2.0.20</version></dependency>
      <dependency><groupId>org.osgi</groupId><artifactId>osgi.core</artifactId><version>8.0.0</version><scope>provided</scope></dependency>
      <dependency><groupId>org.apache.felix</groupId><artifactId>org.apache.felix.framework</artifactId><version>7.0.5</version></dependency>
      <dependency><groupId>commons-cli</groupId><artifactId>commons-cli</artifactId><version>1.11.0</version></dependency>
      <dependency><groupId>com.google.code.gson</groupId><artifactId>gson</artifactId><version>2.15.0</version></dependency>
      <dependency><groupId>biz.aQute.bnd</groupId><artifactId>biz.aQute.bndlib</artifactId><version>${bnd.version}</version></dependency>
      <dependency><groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><version>1.5.1</version></dependency>
      <dependency><groupId>org.ops4j.pax.exam</groupId><artifactId>pax-exam-container-native</artifactId><version>${pax-exam.version}</version></dependency>
      <dependency><groupId>org.ops4j.pax.exam</groupId><artifactId>pax-exam-junit4</artifactId><version>${pax-exam.version}</version></dependency>
      <dependency><groupId>org.ops4j.pax.exam</groupId><artifactId>pax-exam-link-assembly</artifactId><version>${pax-exam.version}</version></dependency>
      <dependency><groupId>javax.inject</groupId><artifactId>javax.inject</artifactId><version>1</version></dependency>
      <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency><groupId>org.jspecify</groupId><artifactId>jspecify</artifactId><version>1.0.1</version><scope>provided</scope></dependency>
    <dependency><groupId>org.osgi</groupId><artifactId>osgi.annotation</artifactId><version>8.1.0</version><scope>provided</scope></dependency>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.assertj</groupId><artifactId>assertj-core</artifactId><scope>test</scope></dependency>
    <dependency><groupId>net.jqwik</groupId><artifactId>jqwik</artifactId><version>1.9.3</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin><artifactId>maven-clean-plugin</artifactId><version>3.5.0</version></plugin>
        <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
        <plugin><artifactId>maven-install-plugin</artifactId><version>3.1.4</version></plugin>
        <plugin><artifactId>maven-shade-plugin</artifactId><version>3.6.2</version></plugin>
        <plugin><groupId>org.codehaus.mojo</groupId><artifactId>exec-maven-plugin</artifactId><version>3.6.4</version></plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <compilerArgs>
            <!-- Linking each concatenation at its first use would slow every start. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <version>${bnd.version}</version>
        <configuration>
          <bnd><![CDATA[
            Bundle-SymbolicName: dev.${replacestring;${project.artifactId};^muster-;muster.}
            Import-Package: !org.jspecify.*, *
            -noimportjava: true
            -noee: true
            -noextraheaders: true
            -removeheaders: Private-Package, Bundle-Description, Bundle-Name
          ]]></bnd>
        </configuration>
        <executions><execution><goals><goal>bnd-process</goal></goals></execution></executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
          <archive>
            <compress>false</compress>
            <addMavenDescriptor>false</addMavenDescriptor>
            <manifestFile>${project.build.outputDirectory}/META-INF/MANIFEST.MF</manifestFile>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.6</version>
        <configuration>
          <argLine>--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <properties>
            <configurationParameters>
              jqwik.database =
              jqwik.reporting.onlyfailures = true
              junit.jupiter.execution.timeout.default = 3m
            </configurationParameters>
          </properties>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <palantirJavaFormat><version>2.103.0</version></palantirJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions><execution><phase>validate</phase><goals><goal>check</goal></goals></execution></executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-Werror</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path><groupId>com.google.errorprone</groupId><artifactId>error_prone_core</artifactId><version>2.53.0</version></path>
                <path><groupId>com.uber.nullaway</groupId><artifactId>nullaway</artifactId><version>0.14.4</version></path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xlint:all</arg>
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.muster -XepOpt:NullAway:JSpecifyMode=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=dev.muster</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
