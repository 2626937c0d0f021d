<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.heddle</groupId>
    <artifactId>heddle</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>trace</artifactId>
  <description>The record of a program's calls, compiles and work</description>

  <dependencies>
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>core-api</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
