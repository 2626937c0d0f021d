<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.heddle</groupId>
    <artifactId>library-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>fft-cpu</artifactId>
  <description>cuFFT on the CPU, by oneMKL</description>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.bytedeco</groupId>
                  <artifactId>mkl</artifactId>
                  <version>2025.3-1.5.13</version>
                  <classifier>linux-x86_64-redist</classifier>
                  <includes>
                    **/libmkl_intel_lp64.so.2, **/libmkl_gnu_thread.so.2, **/libmkl_core.so.2,
                    **/libmkl_def.so.2, **/libmkl_avx2.so.2, **/libmkl_avx512.so.2
                  </includes>
                  <fileMappers>
                    <fileMapper implementation="org.codehaus.plexus.components.io.filemappers.FlattenFileMapper"/>
                  </fileMappers>
                </artifactItem>
              </artifactItems>
              <outputDirectory>${heddle.home}/native/mkl</outputDirectory>
              <markersDirectory>${heddle.home}/../unpacked</markersDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>process-classes</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${project.basedir}/link-mkl</executable>
              <arguments>
                <argument>${heddle.home}/native/mkl</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
