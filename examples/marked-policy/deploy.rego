package deploy

import future.keywords.if

default allow := false

allow if {
	input.branch == "main"
	count(input.approvals) >= 2

	#input.approvals[0] != input.approvals[1]  # @pass
	#"ada" in input.approvals                  # @pass
	#reviewer == "ada"                         # @fail:parse nothing binds the variable
	#count(input.approvals) >= 3               # @fail
}
