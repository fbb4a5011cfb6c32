// Package dialect holds the headers that every kernel program includes.
package dialect

import "embed"

// Headers are the dialect and its prelude for each back end.
//
//go:embed *.h
var Headers embed.FS
