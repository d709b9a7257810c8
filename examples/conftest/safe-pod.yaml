kind: Pod
spec:
  securityContext: {runAsNonRoot: true}
