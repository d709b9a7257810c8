package authz

import rego.v1

default allow := false

allow if input.action in data.grants[input.role]
