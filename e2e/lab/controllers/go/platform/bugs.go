package main

import v1 "example.com/lab/platform/v1"

// The values of a WebApp's spec.bug.
const (
	staleCache         = "stale-cache"
	jsonPatchAsMerge   = "json-patch-as-merge"
	updateBeforeCreate = "update-before-create"
	nilMap             = "nil-map"
	timestampInStatus  = "timestamp-in-status"
)

func hasBug(app *v1.WebApp, bug string) bool {
	return app.Spec.Bug == bug && !*fixed
}
