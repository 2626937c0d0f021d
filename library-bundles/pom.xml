<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.heddle</groupId>
    <artifactId>heddle</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>library-bundles</artifactId>
  <packaging>pom</packaging>
  <description>What stands in for NVIDIA's libraries. See docs/adding-a-library.md.</description>

  <modules>
    <module>kernel-builder</module>

    <!-- cuBLAS and cuBLASLt -->
    <module>blas</module>
    <module>blas-cpu</module>
    <module>blas-rocm</module>

    <!-- cuFFT -->
    <module>fft</module>
    <module>fft-cpu</module>
    <module>fft-rocm</module>

    <!-- cuSPARSE -->
    <module>sparse</module>
    <module>sparse-cpu</module>
    <module>sparse-rocm</module>

    <!-- cuDNN -->
    <module>dnn</module>
    <module>dnn-cpu</module>
    <module>dnn-rocm</module>

    <!-- NCCL -->
    <module>nccl</module>
    <module>nccl-rocm</module>

    <!-- NVML -->
    <module>nvml</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>core-api</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- A module that has tables gets their dispatch, an activator and their shims. -->
      <id>tables</id>
      <activation>
        <file>
          <exists>src/main/api</exists>
        </file>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.heddle</groupId>
          <artifactId>shim-generator</artifactId>
          <version>${project.version}</version>
          <scope>provided</scope>
        </dependency>
        <dependency>
          <groupId>dev.heddle</groupId>
          <artifactId>cuda-shim</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>provided</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>generate</id>
                <phase>generate-sources</phase>
                <goals>
                  <goal>java</goal>
                </goals>
                <configuration>
                  <mainClass>dev.heddle.shim.ShimGenerator</mainClass>
                  <classpathScope>compile</classpathScope>
                  <arguments>
                    <argument>libraries</argument>
                    <argument>${project.basedir}/src/main/api</argument>
                    <argument>${project.build.directory}</argument>
                  </arguments>
                  <sourceRoot>${project.build.directory}/generated-sources/api</sourceRoot>
                </configuration>
              </execution>
              <execution>
                <id>shims</id>
                <phase>compile</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${maven.multiModuleProjectDirectory}/launcher/library-shim/build</executable>
                  <arguments>
                    <argument>${heddle.home}</argument>
                    <argument>${project.basedir}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
