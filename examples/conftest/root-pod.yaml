kind: Pod
spec: {}
