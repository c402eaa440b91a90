// Package inline gets a function past the inliner's usual budget.
package inline

// Body calls f. A call of a parameter costs the inliner little, and a function
// literal that is called once has ten times the usual budget, so a function whose
// body is wrapped in Body is expanded in its callers. That folds their constants and
// saves a call, at some cost in code size. If a compiler does not play along, only
// the speed changes.
func Body(f func()) { f() }

// Part is Body for a function that a Body calls. The inliner takes one call of Body
// within another for recursion, and stops.
func Part(f func()) { f() }
