package example

import rego.v1

default allow := false

allow if input.role == "admin"
