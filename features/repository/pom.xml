<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.sluice</groupId>
    <artifactId>sluice-features</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>

  <artifactId>sluice-repository</artifactId>
  <packaging>pom</packaging>
  <name>Sluice OSGi repository</name>
  <description>Every bundle and JNA with an OSGi repository index, for the resolver of bnd.</description>

  <dependencies>
    <dependency>
      <groupId>io.sluice</groupId>
      <artifactId>sluice-all</artifactId>
      <type>pom</type>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The copy only adds files, so a jar that is no longer shipped would stay. -->
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <id>drop-old-repository</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <includeTypes>jar</includeTypes>
              <outputDirectory>${project.build.directory}/repository</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-indexer-maven-plugin</artifactId>
        <version>7.1.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>local-index</goal>
            </goals>
            <configuration>
              <indexName>Sluice ${project.version}</indexName>
              <inputDir>${project.build.directory}/repository</inputDir>
              <outputFile>${project.build.directory}/repository/index.xml</outputFile>
              <includeGzip>false</includeGzip>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- The indexer puts the time of day into this optional attribute, so no two builds would be the same. -->
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <replaceregexp file="${project.build.directory}/repository/index.xml" encoding="UTF-8"
                               match=" increment=&quot;\d+&quot;" replace=""/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <appendAssemblyId>false</appendAssemblyId>
              <recompressZippedFiles>false</recompressZippedFiles>
              <inlineDescriptors>
                <inlineDescriptor>
                  <id>repository</id>
                  <formats>
                    <format>zip</format>
                  </formats>
                  <fileSets>
                    <fileSet>
                      <directory>${project.build.directory}/repository</directory>
                      <outputDirectory>.</outputDirectory>
                      <fileMode>0644</fileMode>
                      <directoryMode>0755</directoryMode>
                    </fileSet>
                  </fileSets>
                </inlineDescriptor>
              </inlineDescriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
