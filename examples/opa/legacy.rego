package legacy

allow {
	input.role == "admin"
}
