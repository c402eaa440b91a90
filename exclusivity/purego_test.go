//go:build purego

package exclusivity_test

// Each access takes a stack trace here. These goroutines still fill the table of
// sets fifty times over.
func init() { shortGoroutines = 50_000 }
