#!/bin/sh
# The `groovy` command for the jars in lib/. Test runs are too short to benefit from the C2 JIT compiler.
exec java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp "$(dirname "$0")/lib/*" groovy.ui.GroovyMain "$@"
