lockstep_layer(runners USES suites fetch)
# A cached self-test result is valid for one version of lockstep.
target_compile_definitions(lockstep_runners PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
