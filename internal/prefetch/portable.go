//go:build !(amd64 || arm64) || purego

package prefetch

// Lines does nothing.
func Lines(uintptr, int) {}
