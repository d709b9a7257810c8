package modern

missing contains label if {
	some label in ["owner", "team"]
	not input.labels[label]
}
