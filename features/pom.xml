<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>

  <artifactId>sluice-features</artifactId>
  <packaging>pom</packaging>
  <name>Sluice features</name>
  <description>The ways in which the bundles are put together and shipped.</description>

  <modules>
    <module>all</module>
    <module>bom</module>
    <module>felix</module>
    <module>karaf</module>
    <module>repository</module>
  </modules>
</project>
