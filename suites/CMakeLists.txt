lockstep_layer(suites USES model)
