// This file is compiled only for AMPEL versions whose policy module has the results package.

package main

import (
	"github.com/carabiner-dev/collector"
	"github.com/carabiner-dev/policy/repository/results"
)

// The command line registers the results: collector in addition to the default types.
func init() {
	exitOnError(collector.RegisterCollectorType(results.TypeMoniker, results.Build))
}
