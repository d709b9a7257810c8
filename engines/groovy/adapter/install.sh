#!/bin/sh
# install.sh VERSION DIRECTORY: installs the jars of a Groovy release in DIRECTORY/lib, and a launcher in DIRECTORY.
set -eu

case $1 in
  [1-3].*) group=org.codehaus.groovy ;;
  *) group=org.apache.groovy ;;
esac

export MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}"
# Releases are installed concurrently. The lock serializes the writes to Maven's local repository.
flock pom.xml mvn --batch-mode --quiet dependency:copy-dependencies -DincludeScope=compile \
  "-Dgroovy.group=$group" "-Dgroovy.version=$1" "-DoutputDirectory=$2/lib" "-DmarkersDirectory=$2" >&2
cp launcher.sh "$2/groovy"
