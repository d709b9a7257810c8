package main

deny contains "containers must not run as root" if not input.spec.securityContext.runAsNonRoot
