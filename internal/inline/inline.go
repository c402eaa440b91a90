// Package inline gets a function past the inliner's usual budget.
package inline

// Body calls f. A call of a parameter costs the inliner little, and a function
// literal that is called once has ten times the usual budget, so a function whose
// body is wrapped in Body is expanded in its callers. That folds their constants and
// saves a call, at some cost in code size. If a compiler does not play along, only
// the speed changes. One Body is not expanded inside another.
func Body(f func()) { f() }
