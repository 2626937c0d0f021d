<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.heddle</groupId>
    <artifactId>library-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>dnn-cpu</artifactId>
  <description>cuDNN's convolutions on the host, through oneDNN</description>

  <dependencies>
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>kernel-builder</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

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
                  <artifactId>dnnl</artifactId>
                  <version>3.11-1.5.13</version>
                  <classifier>linux-x86_64</classifier>
                  <includes>**/libdnnl.so.3</includes>
                  <fileMappers>
                    <fileMapper implementation="org.codehaus.plexus.components.io.filemappers.FlattenFileMapper"/>
                  </fileMappers>
                </artifactItem>
              </artifactItems>
              <outputDirectory>${heddle.home}/native</outputDirectory>
              <!-- Beside the installation, so that deleting it has the library unpacked again. -->
              <markersDirectory>${heddle.home}/../unpacked</markersDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
