//go:build !(amd64 || arm64) || purego

package prefetch

// Around does nothing.
func Around(uintptr) {}
