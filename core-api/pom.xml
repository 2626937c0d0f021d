<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.heddle</groupId>
    <artifactId>heddle</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>core-api</artifactId>
  <description>Service interfaces, value types and the kernel IR</description>

  <properties>
    <heddle.jars>${project.build.directory}</heddle.jars>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <!-- Maven rewrites a jar in place, which would break the class path of every running program. -->
            <id>replace-boot-jar</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>install</executable>
              <arguments>
                <argument>-Dpm644</argument>
                <argument>${heddle.jars}/${project.artifactId}.jar</argument>
                <argument>${heddle.home}/boot/${project.artifactId}.jar</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
