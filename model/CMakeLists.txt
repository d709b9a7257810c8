lockstep_layer(model USES base)
