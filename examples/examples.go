// Package examples holds the scenarios that `simrun serve` opens on.
package examples

import "embed"

// Scenarios has the YAML files of this folder.
//
//go:embed *.yaml
var Scenarios embed.FS
