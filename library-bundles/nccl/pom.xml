<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.heddle</groupId>
    <artifactId>library-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>nccl</artifactId>
  <description>The rules of NCCL, and its exchanges between the devices of one process</description>

  <dependencies>
    <dependency>
      <groupId>dev.heddle</groupId>
      <artifactId>kernel-builder</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
